package main

import (
	"context"
	"errors"
	"os"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/cmd/internal/server"
	"example.com/git-twoengines/cmd/internal/setup"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
)

type preReceiveCmd struct{}

func (preReceiveCmd) Run(ctx context.Context, ui *console.Console) error {
	repo, err := git.Open(ctx, "", git.Options{})
	if err != nil {
		return err
	}
	defer repo.Close()
	return withDecision(ui, server.Receive(ctx, repo, os.Stdin))
}

// guard gives a server's refusals in a clone that asked for them.
func guard(ctx context.Context, ui *console.Console, repo *git.Repo, updates []git.Update) error {
	if on, err := repo.Config.Bool(setup.GuardKey, false); !on {
		return err
	}
	target, err := gate.UsualTarget(ctx, repo)
	if err != nil {
		return err
	}
	usual := verdict.Branch{Name: target.Branch, Tip: target.Tracking}
	return withDecision(ui, server.Guard(ctx, repo, usual, gate.TargetPatterns(repo.Config), updates))
}

// withDecision shows the decision behind a refused push, ahead of the error itself.
func withDecision(ui *console.Console, err error) error {
	if refusal, ok := errors.AsType[*server.Refusal](err); ok && refusal.Decision != nil {
		report.Decision(ui.Err, *refusal.Decision)
	}
	return err
}
