package main

import (
	"context"
	"errors"
	"fmt"

	"example.com/git-twoengines/cmd/internal/background"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/report"
)

// runOrder is what a background run is to do. Equal orders share one run.
type runOrder struct {
	Commit  string
	Root    string // the work tree, for a run in place
	Command runCmd
}

// runResult is what Gate.Run returned in the background.
type runResult struct {
	Run   report.Run
	Error string
}

func (c *runCmd) detach(ctx context.Context, ui *console.Console, g *gate.Gate) error {
	order := runOrder{Commit: g.Question.Commit, Command: *c}
	order.Command.JSON = false
	if order.Commit == g.Repo.Head.Commit {
		order.Command.Rev = "" // however it was named
		if !c.Isolated {
			order.Root = g.Repo.Root
		}
	}
	run, attached, err := background.Start(ctx, g.Repo.CommonDir, order.Commit, order, "serve-run")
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
		ui.Out.Printf("%s on %s. For its result: git twoengines wait %[2]s", how, record.Short(order.Commit))
	})
}

// serveRunCmd is the process behind run --detach.
type serveRunCmd struct {
	Folder string `arg:"" help:"The run's folder."`
}

func (c *serveRunCmd) Run(ctx context.Context, ui *console.Console) error {
	return background.Serve(ctx, c.Folder, func(ctx context.Context, order runOrder) runResult {
		run, err := order.carryOut(ctx, ui)
		if err != nil {
			return runResult{Run: run, Error: err.Error()}
		}
		return runResult{Run: run}
	})
}

func (o runOrder) carryOut(ctx context.Context, ui *console.Console) (report.Run, error) {
	g, err := gate.Open(ctx, ui, o.Command.request(o.Command.Rev))
	if err != nil {
		return report.Run{}, err
	}
	defer g.Close()
	if g.Question.Commit != o.Commit {
		return report.Run{}, fmt.Errorf("the branch moved on from %s as the run started\nRun it again", record.Short(o.Commit))
	}
	return g.Run(ctx, o.Command.runOptions())
}

func (r runResult) err() error {
	if r.Error == "" {
		return nil
	}
	return errors.New(r.Error)
}
