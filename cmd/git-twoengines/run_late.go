package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/verdict/display"
)

// runLate gates each gap of the range in turn, and stops at the first that does not pass.
func (c *runCmd) runLate(ctx context.Context, ui *console.Console) error {
	var revs []string
	if c.Rev != "" {
		revs = []string{c.Rev}
	}
	commits, err := audit.OpenLanded(ctx, ui, c.Into, revs)
	if err != nil {
		return err
	}
	defer commits.Close()
	gaps, err := commits.Unsettled()
	if err != nil {
		return err
	}
	if len(gaps) == 0 {
		ui.Notef("Every commit of the range is covered, so there is nothing to run.")
	}
	result := struct {
		*pipeline.Result                   // the last run, if there was one
		Runs             []pipeline.Result `json:"runs"`
	}{Runs: []pipeline.Result{}}
	opts := withProgress(ui, c.jsonFlag, c.runOptions())
	var stepErr error
	for _, gap := range gaps {
		ui.Notef("late: %s", display.Span(gap.Base, gap.Head))
		var run pipeline.Result
		run, stepErr = pipeline.Run(ctx, gate.AsLate(commits.Gate(), gap.Head, gap.Base), opts)
		if run.Decision.Commit == "" {
			return stepErr
		}
		result.Result, result.Runs = &run, append(result.Runs, run)
		if !c.JSON {
			report.RunEnd(ui.Out, run)
		}
		if stepErr != nil || !run.Decision.Mergeable {
			break
		}
	}
	if stepErr != nil {
		report.Error(ui.Err, stepErr)
	}
	if err := c.print(ui, result, func() {}); err != nil || result.Result == nil {
		return err
	}
	return runStatus(*result.Result, stepErr)
}
