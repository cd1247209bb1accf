package main

import (
	"context"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/server"
	"example.com/git-twoengines/cmd/internal/setup"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict/display"
)

type initCmd struct {
	planFlags
	Agents      bool `help:"Also tell coding agents how to merge, in CLAUDE.md and AGENTS.md."`
	EditTracked bool `help:"Also edit a hook that is tracked in the repository."`
	Guard       bool `xor:"role" help:"Also have git push refuse an update of the target that may not merge."`
	Server      bool `xor:"role" help:"In a bare repository: refuse such pushes from everyone, and any that drops evidence."`
}

func (c *initCmd) Run(ctx context.Context, ui *console.Console) error {
	repo, err := git.Open(ctx, "", git.Options{})
	if err != nil {
		return err
	}
	defer repo.Close()
	opts := setup.Sharing(repo)
	if c.Guard {
		opts.Settings = append(opts.Settings, git.Setting{Key: setup.GuardKey, Value: "true"})
	} else if c.Server {
		if opts, err = setup.Server(repo); err != nil {
			return err
		}
	}
	opts.EditTracked, opts.Agents = c.EditTracked, c.Agents
	plan, err := setup.Init(ctx, repo, opts)
	if err != nil {
		return err
	}
	if done, err := c.carryOut(ctx, ui, plan); !done {
		return err
	}
	if c.Guard || c.Server {
		if err := opts.Hooks[0].Require(ctx, repo); err != nil {
			return err
		}
	}
	if c.Server {
		targets, err := server.Targets(ctx, repo)
		if err == nil {
			ui.Out.Printf("Gated branches: %s. To name others: git config --add twoengines.target <branch>", display.Line(strings.Join(targets, ", ")))
		}
		return err
	}
	if len(repo.Config.Remotes()) == 0 {
		ui.Notef("There is no remote yet; run git twoengines init again after adding one.")
	}
	for _, name := range repo.Config.Remotes() {
		result, err := syncWith(ctx, repo, name, remote.Options{FetchOnly: true})
		if err != nil {
			ui.Err.Error(err)
			ui.Notef("The evidence on %s comes with the next git fetch.", name)
			continue
		}
		ui.Out.Printf("%s: received %s", display.Line(result.Remote), display.Count(result.Received, "record"))
		warnOversized(ui, result.Result)
	}
	return context.Cause(ctx)
}
