package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/background"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/verdict/record"
)

type cancelCmd struct {
	revArg
	All bool `help:"Stop the background runs on every commit."`
	jsonFlag
}

func (c *cancelCmd) Run(ctx context.Context, ui *console.Console) error {
	stopped, err := background.Cancel(ctx, ui, c.Rev, c.All)
	if err != nil {
		return err
	}
	if len(stopped) == 0 {
		ui.Notef("Nothing was running.")
	}
	return c.print(ui, stopped, func() {
		for _, run := range stopped {
			ui.Out.Printf("The run on %s is %s.", record.Short(run.Commit), run.State)
		}
	})
}
