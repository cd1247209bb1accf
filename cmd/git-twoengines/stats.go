package main

import (
	"context"
	"time"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/cmd/internal/stats"
)

type statsCmd struct {
	Range []string `arg:"" optional:"" predictor:"rev" help:"The commits, as for git log (default: the target's history)."`
	Since string   `placeholder:"WHEN" help:"Count only from this date or age on: 2026-01-31, '2 weeks ago', 30d."`
	intoFlag
	jsonFlag
}

func (c *statsCmd) Run(ctx context.Context, ui *console.Console) error {
	since, err := stats.ParseSince(c.Since, time.Now())
	if err != nil {
		return err
	}
	commits, err := audit.OpenTarget(ctx, ui, c.Into, c.Range)
	if err != nil {
		return err
	}
	defer commits.Close()
	result, err := commits.Stats(ctx, since)
	if err != nil {
		return err
	}
	defer audit.NoteIfUnfetched(commits.Gate())
	return c.print(ui, result, func() { report.Stats(ui.Out, result) })
}
