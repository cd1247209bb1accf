package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/console"
)

type auditCmd struct {
	Range []string `arg:"" predictor:"rev" help:"The commits, as for git log: origin/main..HEAD, v1.0..main."`
	intoFlag
	jsonFlag
}

func (c *auditCmd) Run(ctx context.Context, ui *console.Console) error {
	survey, err := audit.Open(ctx, ui, c.Into, c.Range)
	if err != nil {
		return err
	}
	defer survey.Close()
	result, err := survey.Audit()
	if err != nil {
		return err
	}
	if err := c.page(ctx, ui, result, func() {
		out, flush := ui.Buffered()
		out.Audit(result)
		_ = flush() // the exit code carries the result
	}); err != nil || result.OK {
		return err
	}
	return exitNo
}
