package main

import (
	"context"
	"slices"

	"example.com/git-twoengines/cmd/internal/background"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
)

type runCmd struct {
	revArg
	Merge  bool `xor:"merge" help:"Land the commit on the target if it may merge."`
	Serial bool `help:"Wait for the tests to pass before starting the review."`
	Fix    bool `xor:"mode" help:"First run the checks' own fix commands, such as a formatter, on your files. For an engine to mend the code, see the fix command."`
	Detach bool `xor:"mode" help:"Run in the background; wait gives the result."`
	Late   bool `xor:"mode,merge" help:"Test and review what landed without the gate. The argument is then a range, as for audit."`

	TestsTo   string `xor:"mode,merge" placeholder:"FILE" help:"For CI: run only the checks and tests, and write their results to a file."`
	TestsFrom string `xor:"mode" placeholder:"FILE" help:"For CI: take the results in that file as your own, and run only the review."`
	testFlags
	reviewFlags
	commitFlags
	jsonFlag
}

func (c *runCmd) Run(ctx context.Context, ui *console.Console) error {
	if c.Detach {
		return detach(ctx, ui, c.jsonFlag, background.Task{Request: c.request(c.Rev), Run: new(c.runOptions())})
	}
	if c.Late {
		return c.runLate(ctx, ui)
	}
	request := c.request(c.Rev)
	request.Unsigned = c.TestsTo != ""
	g, err := gate.Open(ctx, ui, request)
	if err != nil {
		return err
	}
	defer g.Close()
	opts := withProgress(ui, c.jsonFlag, c.runOptions())
	switch {
	case c.TestsFrom != "":
		run, stepErr := pipeline.RunTestsFrom(ctx, g, opts, c.TestsFrom)
		return printRun(ui, c.jsonFlag, run, stepErr)
	case c.TestsTo != "":
		run, stepErr := pipeline.RunTestsTo(ctx, g, opts, c.TestsTo)
		return c.printTests(ui, run, stepErr)
	}
	return runAndPrint(ctx, ui, g, c.jsonFlag, opts)
}

// printTests ends a run that was to leave the review and the signature to another.
func (c *runCmd) printTests(ui *console.Console, run pipeline.Result, stepErr error) error {
	failed := slices.ContainsFunc(run.Jobs, func(job pipeline.Job) bool { return !job.Passed() })
	if stepErr != nil || failed || run.Decision.Has(verdict.BadRange, verdict.BadPolicy) {
		return printRun(ui, c.jsonFlag, run, stepErr)
	}
	return c.print(ui, run, func() {
		ui.Out.Printf("Wrote %s to %s", display.Count(len(run.Jobs), "result"), display.Line(c.TestsTo))
	})
}

func (c *runCmd) runOptions() pipeline.Options {
	return pipeline.Options{Test: pipeline.TestOptions(c.testFlags), Review: c.options(), Serial: c.Serial, Fix: c.Fix, Merge: c.Merge}
}

// withProgress has each result printed as it comes.
func withProgress(ui *console.Console, format jsonFlag, opts pipeline.Options) pipeline.Options {
	if !format.JSON {
		opts.Finished = func(job pipeline.Job) { printJob(ui, job) }
		opts.Reviewed = func(review reviewing.Result) { ui.Print(func() { report.Review(ui.Out, review) }) }
	}
	return opts
}

func runAndPrint(ctx context.Context, ui *console.Console, g *gate.Gate, format jsonFlag, opts pipeline.Options) error {
	run, stepErr := pipeline.Run(ctx, g, withProgress(ui, format, opts))
	return printRun(ui, format, run, stepErr)
}

func printRun(ui *console.Console, format jsonFlag, run pipeline.Result, stepErr error) error {
	if run.Decision.Commit == "" {
		return stepErr
	}
	if stepErr != nil {
		report.Error(ui.Err, stepErr)
	}
	if err := format.print(ui, run, func() { report.RunEnd(ui.Out, run) }); err != nil {
		return err
	}
	return runStatus(run, stepErr)
}

func runStatus(run pipeline.Result, stepErr error) error {
	switch {
	case run.Decision.NeedsChange():
		return exitMustChange
	case stepErr != nil || !run.Decision.Mergeable:
		return exitNo
	}
	return nil
}
