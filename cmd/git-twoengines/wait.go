package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"example.com/git-twoengines/cmd/internal/background"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

type waitCmd struct {
	revArg
	Timeout time.Duration `placeholder:"9m" help:"Give up after this long, with exit 1. The run goes on."`
	jsonFlag
}

// runsOn lists a commit's background runs, newest first, or every commit's.
func runsOn(ctx context.Context, ui *console.Console, rev string, all bool) ([]background.Run, error) {
	g, err := gate.Open(ctx, ui, gate.Request{Rev: rev, Isolated: true})
	if err != nil {
		return nil, err
	}
	defer g.Close()
	runs, err := background.List(g.Repo.CommonDir)
	runs = slices.DeleteFunc(runs, func(r background.Run) bool { return !all && r.Commit != g.Question.Commit })
	if err == nil && len(runs) == 0 && !all {
		err = fmt.Errorf("%s has no background run\ngit twoengines status lists those on other commits; git twoengines run --detach starts one",
			record.Short(g.Question.Commit))
	}
	return runs, err
}

func (c *waitCmd) Run(ctx context.Context, ui *console.Console) error {
	result, err := c.await(ctx, ui)
	if err != nil {
		return err
	}
	for _, job := range result.Run.Jobs {
		if !c.JSON {
			printJob(ui, job)
		}
	}
	return printRun(ui, c.jsonFlag, result.Run, result.err())
}

func (c *waitCmd) await(ctx context.Context, ui *console.Console) (runResult, error) {
	runs, err := runsOn(ctx, ui, c.Rev, false)
	if err != nil {
		return runResult{}, err
	}
	run := runs[max(0, slices.IndexFunc(runs, func(r background.Run) bool { return r.State == background.Running }))]
	commit := record.Short(run.Commit)
	if run.State == background.Running {
		const forever = 1<<63 - 1
		patient, cancel := context.WithTimeoutCause(ctx, cmp.Or(c.Timeout, forever),
			fmt.Errorf("the run on %s is still going after %s\nWait again: git twoengines wait %[1]s", commit, c.Timeout))
		defer cancel()
		step := ui.Start("waiting", "for the run on "+commit)
		err = run.Wait(patient)
		if step.Done(); err != nil {
			return runResult{}, err
		}
	}
	if run.State != background.Finished {
		return runResult{}, fmt.Errorf("the run on %s ended with no result (%s); its log is %s\nStart it again: git twoengines run --detach", commit, run.State, run.Log)
	}
	result, err := background.Result[runResult](run)
	if err == nil && result.Run.Decision.Mergeable {
		result.Run.Decision, err = recheck(ctx, ui, run)
	}
	return result, err
}

// recheck keeps an old yes from being repeated after its evidence has gone.
func recheck(ctx context.Context, ui *console.Console, run background.Run) (verdict.Decision, error) {
	var order runOrder
	if err := json.Unmarshal(run.Order, &order); err != nil {
		return verdict.Decision{}, err
	}
	order.Command.Isolated = true
	g, err := gate.Open(ctx, ui, order.Command.request(run.Commit))
	if err != nil {
		return verdict.Decision{}, err
	}
	defer g.Close()
	return g.Check(ctx)
}
