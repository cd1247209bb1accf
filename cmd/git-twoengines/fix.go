package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/background"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/fix"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/report"
)

type fixCmd struct {
	Branch string `arg:"" optional:"" predictor:"branch" help:"The branch (default: the current one)."`
	Rounds uint   `default:"3" placeholder:"N" help:"The most turns that the builder gets."`
	Fixer  string `placeholder:"NAME" predictor:"engine" help:"The engine that changes the code (default: the one that built it)."`
	Land   bool   `help:"Land the branch once it is accepted."`
	Detach bool   `help:"Run in the background; wait gives the result."`
	testFlags
	reviewFlags
	intoFlag
	jsonFlag
}

func (c *fixCmd) Run(ctx context.Context, ui *console.Console) error {
	request := fix.Request{
		Branch: c.Branch, Into: c.Into, Fixer: c.Fixer, Rounds: int(c.Rounds), Budget: c.Budget, Land: c.Land,
		Test: pipeline.TestOptions(c.testFlags), Review: c.options(),
	}
	request.Review.Budget = "" // here it is for the whole loop
	if c.Detach {
		return detach(ctx, ui, c.jsonFlag, background.Task{Request: gate.Request{Rev: c.Branch, Into: c.Into, Isolated: true}, Fix: &request})
	}
	result, err := fix.Fix(ctx, ui, request)
	return printFix(ui, c.jsonFlag, result, err)
}

func printFix(ui *console.Console, format jsonFlag, result fix.Result, stepErr error) error {
	if result.Decision.Commit == "" {
		return stepErr
	}
	if stepErr != nil {
		report.Error(ui.Err, stepErr)
	}
	err := format.print(ui, result, func() { report.Fix(ui.Out, result) })
	switch landing := result.Land; {
	case err != nil:
		return err
	case result.Decision.NeedsChange() || landing != nil && landing.NeedsChange():
		return exitMustChange
	case stepErr != nil || !result.Decision.Mergeable || landing != nil && !landing.OK:
		return exitNo
	case landing == nil && result.Branch != "" && result.KeptAt != "":
		return exitNo // the branch itself is still refused
	}
	return nil
}
