package main

import (
	"context"
	"fmt"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/server"
	"example.com/git-twoengines/cmd/internal/setup"
	"example.com/git-twoengines/notes"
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
	plan, err := c.plan(ctx, ui, repo, opts)
	if err != nil {
		return err
	}
	if done, err := c.carryOut(ctx, ui, plan); !done {
		return err
	}
	if c.Guard || c.Server {
		if err := plan.Require(opts.Hooks[0]); err != nil {
			return err
		}
	}
	if c.Server {
		targets, err := server.Targets(ctx, repo)
		if err == nil {
			ui.Out.Printf("Gated branches: %s. To name others: git config --add twoengines.target <branch>",
				display.Line(strings.Join(targets, ", ")))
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
	if err := notes.RefreshSummaries(ctx, repo); err != nil {
		ui.Err.Error(fmt.Errorf("the summaries for git log were not written: %w", err))
	}
	return context.Cause(ctx)
}

// plan asks about tracked files apart, since a change to them reaches the whole team.
func (c *initCmd) plan(ctx context.Context, ui *console.Console, repo *git.Repo, opts setup.Options) (*setup.Plan, error) {
	plan, err := setup.Init(ctx, repo, opts)
	if err != nil || len(plan.Tracked) == 0 || c.Yes || c.DryRun || !ui.Interactive {
		return plan, err
	}
	question := "The hook belongs in " + display.Line(strings.Join(plan.Tracked, " and ")) + ", which git tracks. Edit it?"
	if opts.EditTracked, err = ui.Confirm(ctx, question, false); err != nil {
		return nil, err
	}
	return setup.Init(ctx, repo, opts)
}
