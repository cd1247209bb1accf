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
	job, err := pipeline.Test(ctx, g, pipeline.TestOptions(c.testFlags))
	if err != nil {
		if job.Run != nil {
			report.Tail(ui.Err, job)
		}
		return err
	}
	if err := c.print(ui, job, func() { printJob(ui, job) }); err != nil || job.Passed() {
		return err
	}
	return exitStatus(max(job.Run.Exit, int(exitNo)))
}

func printJob(ui *console.Console, job pipeline.Job) {
	ui.Print(func() {
		report.Job(ui.Out, job)
		report.Tail(ui.Err, job)
	})
}
