package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/cmd/internal/setup"
	"example.com/git-twoengines/verdict"
)

type checkCmd struct {
	revArg
	FFOnly bool `name:"ff-only" help:"Also say no when the target has moved on, as merge does."`
	commitFlags
	jsonFlag
}

func (c *checkCmd) Run(ctx context.Context, ui *console.Console) error {
	g, err := gate.Open(ctx, ui, c.request(c.Rev))
	if err != nil {
		return err
	}
	defer g.Close()
	check := g.Check
	if c.FFOnly {
		check = g.CheckFastForward
	}
	decision, err := check(ctx)
	if err != nil {
		return err
	}
	if err := c.print(ui, decision, func() { report.Decision(ui.Out, decision) }); err != nil || decision.Mergeable {
		return err
	}
	// A clone brings no notes, so a teammate's gated branch looks untested.
	if c.Rev != "" && decision.Has(verdict.NoTests) && g.Target().Tracking != "" && g.Repo().Config.Get(setup.ShareKey) == "" {
		ui.Notef("If it was gated in another clone, fetch the evidence: git twoengines sync --fetch-only")
	}
	return exitNo
}
