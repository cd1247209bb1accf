package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/workspace"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// batch is the suites that run in one folder.
type batch struct {
	site
	plans     []suitePlan
	workspace *workspace.Workspace
	own       bool     // the workspace was opened for this batch
	without   []string // files of the user's work tree that were left out
}

type batches []batch

func inPlace(plan suitePlan) bool { return !plan.record.Run.Isolated }

// openBatches finds each suite its folder: w, or a private checkout if w will not do.
// Call release when done, even after an error.
func openBatches(ctx context.Context, g *gate.Gate, c *verdict.Case, plans []suitePlan, w *workspace.Workspace) (batches, error) {
	var here, apart []suitePlan
	for _, plan := range plans {
		if w.Private || inPlace(plan) {
			here = append(here, plan)
		} else {
			apart = append(apart, plan)
		}
	}
	var all batches
	for i, plans := range [][]suitePlan{here, apart} {
		if len(plans) == 0 {
			continue
		}
		b := batch{plans: plans, workspace: w}
		err := b.open(ctx, g, c, i > 0)
		all = append(all, b)
		if err != nil {
			return all, err
		}
	}
	return all, g.History().Err()
}

func (b *batch) open(ctx context.Context, g *gate.Gate, c *verdict.Case, private bool) error {
	if private {
		if err := b.moveToCheckout(ctx, g); err != nil {
			return err
		}
	}
	change := workspace.Change{Base: changeBase(g, c), Paths: func() []string { return changedPaths(g, c) }}
	for _, plan := range b.plans {
		change.Commands = append(change.Commands, plan.command)
	}
	extras, err := b.workspace.CompareWithClone(ctx, change)
	if err != nil {
		return err
	}
	b.without = extras.Doubtful
	if len(b.without) > 0 {
		g.Console().Notef("test: in a private checkout, without what a clone will lack: %s", listFiles(b.without))
		if err := b.moveToCheckout(ctx, g); err != nil {
			return err
		}
		// A setup command fills those folders itself, and must not write to the user's.
		hasSetup := slices.ContainsFunc(b.plans, func(plan suitePlan) bool { return plan.suite.Setup != "" })
		if err := extras.LendTo(b.workspace, !hasSetup); err != nil {
			return err
		}
	}
	b.site, err = newSite(ctx, g.Copy(), c, b.workspace.Dir)
	return err
}

func (b *batch) moveToCheckout(ctx context.Context, g *gate.Gate) error {
	w, err := g.Workspace(ctx, true)
	if err == nil {
		b.workspace, b.own = w, true
	}
	return err
}

func (all batches) release() {
	for _, b := range all {
		if b.own {
			b.workspace.Release()
		}
	}
}

// explainFailures names the files that the failed jobs had to do without.
func (b batch) explainFailures(jobs []Job) {
	for i, job := range jobs {
		if len(b.without) > 0 && (!job.Passed() || job.missing != "") {
			jobs[i].Result = record.Fail
			job.Run.Why = strings.TrimPrefix(fmt.Sprintf("%s; it ran without what a clone will lack: %s. "+
				"If the tests need that, commit it with git add -f, or have test.setup make it", job.Run.Why, listFiles(b.without)), "; ")
		}
	}
}

func listFiles(files []string) string {
	return display.Clip(strings.Join(files, ", "), maxWhy, " and more")
}
