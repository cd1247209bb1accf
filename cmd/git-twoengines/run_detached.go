package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/background"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/verdict/record"
)

func (c *runCmd) detach(ctx context.Context, ui *console.Console, g *gate.Gate) error {
	run, attached, err := background.Start(ctx, g, c.request(c.Rev), c.runOptions(), "serve-run")
	if err != nil {
		return err
	}
	return c.print(ui, struct {
		background.Run
		Attached bool `json:"attached"`
	}{run, attached}, func() {
		how := "Started a background run"
		if attached {
			how = "This is already running in the background"
		}
		ui.Out.Printf("%s on %s. For its result: git twoengines wait %[2]s", how, record.Short(run.Commit))
	})
}

// serveRunCmd is the process behind run --detach.
type serveRunCmd struct {
	Folder string `arg:"" help:"The run's folder."`
}

func (c *serveRunCmd) Run(ctx context.Context, ui *console.Console) error {
	return background.Serve(ctx, ui, c.Folder)
}
