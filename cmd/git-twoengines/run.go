package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/background"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/cmd/internal/reviewing"
)

type runCmd struct {
	revArg
	Merge  bool `help:"Land the commit on the target if it may merge."`
	Serial bool `help:"Wait for the tests to pass before starting the review."`
	Fix    bool `xor:"attended" help:"First run the checks' fix commands, which rewrite your files."`
	Detach bool `xor:"attended" help:"Run in the background; wait gives the result."`
	testFlags
	reviewFlags
	commitFlags
	jsonFlag
}

func (c *runCmd) Run(ctx context.Context, ui *console.Console) error {
	if c.Detach {
		return detach(ctx, ui, c.jsonFlag, background.Task{Request: c.request(c.Rev), Run: new(c.runOptions())})
	}
	g, err := gate.Open(ctx, ui, c.request(c.Rev))
	if err != nil {
		return err
	}
	defer g.Close()
	return runAndPrint(ctx, ui, g, c.jsonFlag, c.runOptions())
}

func (c *runCmd) runOptions() pipeline.Options {
	return pipeline.Options{Test: pipeline.TestOptions(c.testFlags), Review: c.options(), Serial: c.Serial, Fix: c.Fix, Merge: c.Merge}
}

func runAndPrint(ctx context.Context, ui *console.Console, g *gate.Gate, format jsonFlag, opts pipeline.Options) error {
	if !format.JSON {
		opts.Finished = func(job pipeline.Job) { printJob(ui, job) }
		opts.Reviewed = func(review reviewing.Result) { ui.Print(func() { report.Review(ui.Out, review) }) }
	}
	run, stepErr := pipeline.Run(ctx, g, opts)
	return printRun(ui, format, run, stepErr)
}

func printRun(ui *console.Console, format jsonFlag, run pipeline.Result, stepErr error) error {
	if run.Decision.Commit == "" {
		return stepErr
	}
	if stepErr != nil {
		report.Error(ui.Err, stepErr)
	}
	err := format.print(ui, run, func() { report.RunEnd(ui.Out, run) })
	switch {
	case err != nil:
		return err
	case run.Decision.NeedsChange():
		return exitMustChange
	case stepErr != nil || !run.Decision.Mergeable:
		return exitNo
	}
	return nil
}
