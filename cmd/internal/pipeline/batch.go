package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/workspace"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// batch is the suites that run in one folder.
type batch struct {
	site
	plans     []suitePlan
	workspace *workspace.Workspace
	change    workspace.Change
	own       bool             // the workspace was opened for this batch
	extras    workspace.Extras // set if the batch left the user's work tree to do without some
}

type batches []*batch

func inPlace(plan suitePlan) bool { return !plan.record.Run.Isolated }

// openBatches finds each suite its folder: w, or a private checkout if w will not do.
// Call release when done, even after an error.
func openBatches(ctx context.Context, g *gate.Gate, plans []suitePlan, w *workspace.Workspace) (batches, error) {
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
		b := &batch{plans: plans, workspace: w}
		err := b.open(ctx, g, i > 0)
		all = append(all, b)
		if err != nil {
			return all, err
		}
	}
	return all, nil
}

func (b *batch) open(ctx context.Context, g *gate.Gate, private bool) error {
	g = g.Copy() // the batch runs beside the review
	c, err := g.Case()
	if err != nil {
		return err
	}
	b.change = workspace.Change{Base: changeBase(g, c), Paths: func() []string { return changedPaths(g, c) }}
	for _, plan := range b.plans {
		b.change.Commands = append(b.change.Commands, plan.command)
	}
	switch {
	case private:
		err = b.moveToCheckout(ctx, g)
	case !b.workspace.Private:
		err = b.leaveOutExtras(ctx, g)
	}
	if err == nil && !b.runsSetup() {
		err = b.workspace.CheckSubmodules(ctx, b.change)
	}
	if err != nil {
		return err
	}
	b.site, err = newSite(ctx, g, c, b.workspace.Dir)
	return errors.Join(err, g.History().Err())
}

// leaveOutExtras moves to a private checkout if the tests might pass only with files that a clone will lack.
func (b *batch) leaveOutExtras(ctx context.Context, g *gate.Gate) error {
	edits := make(chan error, 1)
	go func() { edits <- b.workspace.RefuseUnseenEdits(ctx) }()
	extras, err := b.workspace.Extras(ctx, b.change)
	err = cmp.Or(<-edits, err)
	if err != nil || len(extras.Doubtful) == 0 {
		return err
	}
	b.extras = extras
	g.Console().Notef("test: in a private checkout, without what a clone will lack: %s", listFiles(extras.Doubtful))
	if err := b.moveToCheckout(ctx, g); err != nil {
		return err
	}
	return extras.LendFiles(b.workspace)
}

func (b *batch) runsSetup() bool {
	return b.workspace.Private && slices.ContainsFunc(b.plans, func(plan suitePlan) bool { return plan.suite.Setup != "" })
}

// prepare runs the setup commands. The user's ignored folders are lent only afterwards, so that setup cannot write to them.
func (b *batch) prepare(ctx context.Context) error {
	for _, plan := range b.plans {
		if err := b.runSetup(ctx, b.workspace, plan.suite.Test); err != nil {
			return withCorrection(b.gate, plan.job(), err)
		}
	}
	if len(b.extras.Doubtful) > 0 {
		b.env = []string{"UV_NO_SYNC=1"} // uv would point the user's own environment at the checkout
	}
	if err := b.extras.LendFolders(b.workspace); err != nil || !b.runsSetup() {
		return err
	}
	// Setup may have fetched submodules.
	return errors.Join(b.workspace.CheckSubmodules(ctx, b.change), b.gate.History().Err())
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

// explainFailures names the files that the failed jobs had to do without. A program may be one of them.
func (b *batch) explainFailures(jobs []Job) {
	for i, job := range jobs {
		if job.Passed() && job.missing == "" {
			continue
		}
		why := "it ran without what a clone will lack: " + listFiles(b.extras.Doubtful) +
			". If that belongs to the project, commit it with git add -f; if a tool makes it, run that tool in test.setup"
		if job.Run.Why != "" {
			why = job.Run.Why + "; " + why
		}
		jobs[i].Result, jobs[i].Run.Why = record.Fail, why
	}
}

func listFiles(files []string) string {
	return display.Clip(strings.Join(files, ", "), maxWhy, " and more")
}
