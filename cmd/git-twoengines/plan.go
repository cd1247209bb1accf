package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/setup"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
)

type planFlags struct {
	Yes    bool `short:"y" help:"Make the changes without asking."`
	DryRun bool `short:"n" help:"Only show the changes."`
}

// carryOut shows a plan, asks, and applies it. It reports whether things now stand as planned.
func (f planFlags) carryOut(ctx context.Context, ui *console.Console, plan *setup.Plan) (done bool, _ error) {
	if len(plan.Changes) == 0 {
		ui.Out.Printf("Nothing to change.")
	} else {
		ui.Out.Printf("Changes:")
	}
	for _, change := range plan.Changes {
		ui.Out.Printf("  %s", display.Line(change.What))
	}
	for _, note := range plan.Notes {
		ui.Out.Printf("%s", display.Line(note))
	}
	switch {
	case f.DryRun:
		ui.Notef("This is a dry run: nothing was changed.")
		return false, nil
	case len(plan.Changes) == 0:
		return true, nil
	case f.Yes:
	case !ui.Interactive:
		return false, hint.Errorf("nothing was changed, since there is no terminal to ask on").
			Next("Run the command again with --yes")
	default:
		if yes, err := ui.Confirm(ctx, "Make these changes?", true); err != nil {
			return false, err
		} else if !yes {
			ui.Notef("Nothing was changed.")
			return false, exitNo
		}
	}
	if err := plan.Apply(ctx); err != nil {
		return false, err
	}
	ui.Out.Printf("Done.")
	return true, nil
}
