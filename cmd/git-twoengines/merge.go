package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/report"
)

type mergeCmd struct {
	Branch string `arg:"" optional:"" predictor:"rev" help:"The branch to merge into the current one (default: land the current branch on the target)."`
	FFOnly bool   `name:"ff-only" help:"Fast-forward only. It never does anything else: another merge would be a commit nobody tested."`
	commitFlags
	jsonFlag
}

func (c *mergeCmd) Run(ctx context.Context, ui *console.Console) error {
	request := c.request(c.Branch)
	request.IntoCurrent = c.Branch != ""
	g, err := gate.Open(ctx, ui, request)
	if err != nil {
		return err
	}
	defer g.Close()
	if err := gate.AskRemotes(ctx, g); err != nil {
		return err
	}
	merge, err := g.Merge(ctx)
	if err != nil {
		return err
	}
	if err := c.print(ui, merge, func() {
		report.Decision(ui.Out, merge.Decision)
		report.Merge(ui.Out, merge)
	}); err != nil || merge.Merged {
		return err
	}
	return exitNo
}
