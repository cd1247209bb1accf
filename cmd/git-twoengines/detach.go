package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/background"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/verdict/record"
)

func detach(ctx context.Context, ui *console.Console, format jsonFlag, task background.Task) error {
	run, attached, err := background.Start(ctx, ui, task, "serve-run")
	if err != nil {
		return err
	}
	return format.print(ui, struct {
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

// serveRunCmd is the process behind --detach.
type serveRunCmd struct {
	Folder string `arg:"" help:"The run's folder."`
}

func (c *serveRunCmd) Run(ctx context.Context, ui *console.Console) error {
	return background.Serve(ctx, ui, c.Folder)
}
