package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/setup"
	"example.com/git-twoengines/notes/git"
)

type restoreCmd struct {
	Caller string `arg:"" help:"The hook file that asks."`
}

func (c *restoreCmd) Run(ctx context.Context, ui *console.Console) error {
	repo, err := git.Open(ctx, "", git.Options{})
	if err != nil {
		return nil //nolint:nilerr // git is still making the repository; the hook asks again
	}
	defer repo.Close()
	setup.RestoreFromHook(ctx, ui, repo, c.Caller)
	return nil
}

type postCheckoutCmd struct{}

func (postCheckoutCmd) Run(ctx context.Context, ui *console.Console) error {
	repo, err := git.Open(ctx, "", git.Options{})
	if err != nil {
		return err
	}
	defer repo.Close()
	setup.Restore(ctx, ui, repo)
	return nil
}
