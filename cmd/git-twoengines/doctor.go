package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/doctor"
	"example.com/git-twoengines/verdict/display"
)

type doctorCmd struct {
	jsonFlag
}

func (c *doctorCmd) Run(ctx context.Context, ui *console.Console) error {
	result := doctor.Examine(ctx)
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if err := c.print(ui, result, func() {
		for _, finding := range result.Findings {
			ui.Out.Printf("%-8s %-11s %s", finding.Status, display.Line(finding.Topic), display.Line(finding.What))
			if finding.Fix != "" {
				ui.Out.Printf("%20s %s", "fix:", display.Line(finding.Fix))
			}
		}
	}); err != nil || result.Healthy {
		return err
	}
	return exitNo
}
