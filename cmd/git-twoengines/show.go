package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/report"
)

type showCmd struct {
	revArg
	targetFlags
	jsonFlag
}

func (c *showCmd) Run(ctx context.Context, ui *console.Console) error {
	g, err := gate.Open(ctx, ui, gate.Request{Rev: c.Rev, Into: c.Into, Base: c.Base, Isolated: true})
	if err != nil {
		return err
	}
	defer g.Close()
	evidence, err := g.Show(ctx)
	if err != nil {
		return err
	}
	return c.page(ctx, ui, evidence, func() { report.Evidence(ui.Out, evidence) })
}
