package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/notes/git"
)

type statusCmd struct {
	targetFlags
	jsonFlag
}

func (c *statusCmd) Run(ctx context.Context, ui *console.Console) error {
	g, err := gate.Open(ctx, ui, gate.Request{Into: c.Into, Base: c.Base})
	if err != nil {
		return err
	}
	defer g.Close()
	status, err := audit.ReadStatus(ctx, g)
	if err != nil {
		return err
	}
	return c.print(ui, status, func() { report.Status(ui.Out, status) })
}

// bare is `git twoengines` with no command.
func bare(ctx context.Context, ui *console.Console) error {
	if err := dispatch(ctx, ui, []string{"status"}); !git.IsNoRepository(err) {
		return err
	}
	return dispatch(ctx, ui, []string{"help"})
}
