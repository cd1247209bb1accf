package main

import (
	"cmp"
	"context"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/pr"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

type syncCmd struct {
	Remote    string `arg:"" optional:"" predictor:"remote" help:"A remote or a URL (default: the one the branch follows, else origin)."`
	All       bool   `xor:"direction" help:"Also send the evidence on commits that the remote does not have. Reviews quote code."`
	FetchOnly bool   `xor:"direction" help:"Send nothing."`
	jsonFlag
}

type syncResult struct {
	Remote string `json:"remote"`
	remote.Result
}

func (c *syncCmd) Run(ctx context.Context, ui *console.Console) error {
	repo, err := git.Open(ctx, "", git.Options{})
	if err != nil {
		return err
	}
	defer repo.Close()
	name := cmp.Or(c.Remote, repo.Config.RemoteOf(repo.Head.Branch))
	if name == "" {
		return hint.Errorf("there is no remote to sync with").
			Next("Add one with git remote add, or give a URL: git twoengines sync <url>")
	}
	result, err := syncWith(ctx, repo, name, remote.Options{All: c.All, FetchOnly: c.FetchOnly})
	if err != nil {
		return hint.For(err).
			Next("No evidence is lost; run git twoengines sync again once that is repaired")
	}
	warnOversized(ui, result.Result)
	if !c.FetchOnly {
		pr.WithdrawStatuses(ctx, ui, repo)
	}
	return c.print(ui, result, func() {
		ui.Out.Printf("%s: received %s, sent %d", display.Line(result.Remote), display.Count(result.Received, "record"), result.Sent)
	})
}

func syncWith(ctx context.Context, repo *git.Repo, name string, opts remote.Options) (syncResult, error) {
	r, err := remote.Open(ctx, repo, name)
	if err != nil {
		return syncResult{}, err
	}
	result, err := r.Sync(ctx, opts)
	result.Oversized = append([]string{}, result.Oversized...)
	return syncResult{Remote: r.String(), Result: result}, err
}

func warnOversized(ui *console.Console, result remote.Result) {
	for _, object := range result.Oversized {
		ui.Notef("twoengines: the note on %s is not exchanged: it would pass %d MiB. "+
			"Each side keeps its own; remove the large one with git notes.",
			record.Short(object), git.MaxObject>>20)
	}
}
