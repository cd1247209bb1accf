package pipeline

import (
	"cmp"
	"context"
	"errors"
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
	b.change = changeOf(g, c)
	for _, plan := range b.plans {
		b.change.Commands = append(b.change.Commands, plan.command)
	}
	switch {
	case private:
		err = b.moveToCheckout(ctx, g)
	case !b.workspace.Private:
		err = b.leaveOutExtras(ctx, g, record.KindTest)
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

func changeOf(g *gate.Gate, c *verdict.Case) workspace.Change {
	return workspace.Change{Base: changeBase(g, c), Paths: func() []string { return changedPaths(g, c) }}
}

// leaveOutExtras moves to a private checkout if a command might pass only with files that a clone will lack.
func (b *batch) leaveOutExtras(ctx context.Context, g *gate.Gate, kind record.Kind) error {
	edits := make(chan error, 1)
	go func() { edits <- b.workspace.RefuseUnseenEdits(ctx) }()
	extras, err := b.workspace.Extras(ctx, b.change)
	err = cmp.Or(<-edits, err)
	if err != nil || len(extras.Differences()) == 0 {
		return err
	}
	b.extras = extras
	g.Console().Notef("%s: in a private checkout, without what a clone will lack: %s", kind, listFiles(extras.Differences()))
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
	if err := b.lendFolders(); err != nil || !b.runsSetup() {
		return err
	}
	// Setup may have fetched submodules.
	return errors.Join(b.workspace.CheckSubmodules(ctx, b.change), b.gate.History().Err())
}

func (b *batch) lendFolders() error {
	if len(b.extras.Differences()) > 0 {
		b.env = []string{"UV_NO_SYNC=1"} // uv would point the user's own environment at the checkout
	}
	return b.extras.LendFolders(b.workspace)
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

// settle drops the jobs that lacked a program. If files were left out, a program may be one
// of them, so it keeps every job and has the failed ones name those files.
func (b *batch) settle(ctx context.Context, jobs []Job) ([]Job, error) {
	if len(b.extras.Doubtful)+len(b.extras.Filtered) == 0 {
		return dropMissing(ctx, b.gate, jobs)
	}
	for i, job := range jobs {
		if job.Passed() && job.missing == "" {
			continue
		}
		why := "it ran without what a clone will lack: " + listFiles(b.extras.Differences())
		if len(b.extras.Doubtful) > 0 {
			why += ". If that belongs to the project, commit it with git add -f; if a tool makes it, run that tool in test.setup; " +
				"if it holds keys or personal settings, commit a template beside it, such as config.example.py"
		}
		if job.Run.Why != "" {
			why = job.Run.Why + "; " + why
		}
		jobs[i].Result, jobs[i].Run.Why = record.Fail, why
	}
	return jobs, nil
}

func listFiles(files []string) string {
	return display.Clip(strings.Join(files, ", "), maxWhy, " and more")
}
