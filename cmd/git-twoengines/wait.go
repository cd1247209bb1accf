package main

import (
	"context"
	"time"

	"example.com/git-twoengines/cmd/internal/background"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/report"
)

type waitCmd struct {
	revArg
	Timeout time.Duration `placeholder:"9m" help:"Give up after this long, with exit 1. The run goes on."`
	jsonFlag
}

func (c *waitCmd) Run(ctx context.Context, ui *console.Console) error {
	result, err := background.Await(ctx, ui, c.Rev, c.Timeout)
	if err != nil {
		return err
	}
	if result.Fix != nil {
		return printFix(ui, c.jsonFlag, *result.Fix, result.Err())
	}
	if result.Land != nil {
		return printLand(ui, c.jsonFlag, *result.Land)
	}
	for _, job := range result.Run.Jobs {
		if !c.JSON {
			printJob(ui, job)
		}
	}
	if result.Run.Review != nil && !c.JSON {
		report.Review(ui.Out, *result.Run.Review)
	}
	return printRun(ui, c.jsonFlag, result.Run, result.Err())
}
