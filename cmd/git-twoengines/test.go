package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/report"
)

type testCmd struct {
	revArg
	Suite []string `placeholder:"NAME" help:"Run these suites of the policy (default: those that the range needs)."`
	testFlags
	commitFlags
	jsonFlag
}

func (c *testCmd) Run(ctx context.Context, ui *console.Console) error {
	g, err := gate.Open(ctx, ui, c.request(c.Rev))
	if err != nil {
		return err
	}
	defer g.Close()
	jobs, err := pipeline.Test(ctx, g, pipeline.TestOptions(c.testFlags), c.Suite)
	if err != nil {
		for _, job := range jobs {
			if job.ID != "" {
				report.Job(ui.Err, job)
			}
			report.Tail(ui.Err, job)
		}
		return err
	}
	result := pipeline.SumUp(jobs)
	err = c.print(ui, result, func() {
		if result.Skipped {
			report.TestsSkipped(ui.Out, "")
		}
		for _, job := range jobs {
			printJob(ui, job)
		}
	})
	if err != nil || result.Skipped || result.Passed() {
		return err
	}
	return exitStatus(max(result.Run.Exit, int(exitNo)))
}

func printJob(ui *console.Console, job pipeline.Job) {
	ui.Print(func() {
		report.Job(ui.Out, job)
		report.Tail(ui.Err, job)
	})
}
