package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/background"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/land"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/report"
)

type landCmd struct {
	Branches []string `arg:"" optional:"" name:"branch" predictor:"rev" help:"The branches, in the order to land them (default: the current one)."`
	NoPush   bool     `help:"Move only the local target."`
	Detach   bool     `help:"Run in the background; wait gives the result."`
	testFlags
	reviewFlags
	intoFlag
	jsonFlag
}

func (c *landCmd) Run(ctx context.Context, ui *console.Console) error {
	request := land.Request{
		Branches: c.Branches, Into: c.Into, NoPush: c.NoPush, Test: pipeline.TestOptions(c.testFlags), Review: c.options(),
	}
	if c.Detach {
		return detach(ctx, ui, c.jsonFlag, background.Task{Request: gate.Request{Isolated: true}, Land: &request})
	}
	result, err := land.Land(ctx, ui, request)
	if err != nil {
		return err
	}
	return printLand(ui, c.jsonFlag, result)
}

func printLand(ui *console.Console, format jsonFlag, result land.Result) error {
	err := format.print(ui, result, func() { report.Land(ui.Out, result) })
	switch {
	case err != nil || result.OK:
		return err
	case result.NeedsChange():
		return exitMustChange
	}
	return exitNo
}
