package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/setup"
	"example.com/git-twoengines/notes/git"
)

type uninitCmd struct {
	planFlags
}

func (c *uninitCmd) Run(ctx context.Context, ui *console.Console) error {
	repo, err := git.Open(ctx, "", git.Options{})
	if err != nil {
		return err
	}
	defer repo.Close()
	plan, err := setup.Uninit(ctx, repo)
	if err != nil {
		return err
	}
	_, err = c.carryOut(ctx, ui, plan)
	return err
}
