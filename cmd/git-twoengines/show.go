package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/audit"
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
	shown, err := audit.Show(ctx, g)
	if err != nil {
		return err
	}
	defer audit.NoteIfUnfetched(g)
	return c.page(ctx, ui, shown, func() { report.Show(ui.Out, shown) })
}
