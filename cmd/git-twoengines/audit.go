package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/report"
)

type auditCmd struct {
	Range []string `arg:"" optional:"" predictor:"rev" help:"The commits, as for git log: origin/main..HEAD, v1.0..main (default: what has landed since the policy did)."`
	intoFlag
	jsonFlag
}

func (c *auditCmd) Run(ctx context.Context, ui *console.Console) error {
	commits, err := audit.OpenLanded(ctx, ui, c.Into, c.Range)
	if err != nil {
		return err
	}
	defer commits.Close()
	result, err := commits.Audit()
	if err != nil {
		return err
	}
	if err := c.page(ctx, ui, result, func() {
		out, flush := ui.Buffered()
		report.Audit(out, result)
		_ = flush() // the exit code carries the result
	}); err != nil || result.OK {
		return err
	}
	return exitNo
}
