package background

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// runsOn lists the background runs on a commit or its branch, newest first, or all of them.
func runsOn(ctx context.Context, ui *console.Console, rev string, all bool) ([]Run, error) {
	g, err := gate.Open(ctx, ui, gate.Request{Rev: rev, Isolated: true})
	if err != nil {
		return nil, err
	}
	defer g.Close()
	runs, err := List(g.Repo().CommonDir)
	runs = slices.DeleteFunc(runs, func(r Run) bool {
		return !all && r.Commit != g.Commit() && (r.branch == "" || r.branch != g.Ref())
	})
	if err == nil && len(runs) == 0 && !all {
		err = hint.Errorf("%s has no background run", record.Short(g.Commit())).
			Next("git twoengines status lists those on other commits; git twoengines run --detach starts one")
	}
	return runs, err
}

// Await returns the result of the run on a commit, waiting for it at most
// timeout unless that is zero.
func Await(ctx context.Context, ui *console.Console, rev string, timeout time.Duration) (Result, error) {
	runs, err := runsOn(ctx, ui, rev, false)
	if err != nil {
		return Result{}, err
	}
	run := runs[max(0, slices.IndexFunc(runs, func(r Run) bool { return r.State == Running }))]
	commit := record.Short(run.Commit)
	if run.State == Running {
		const forever = 1<<63 - 1
		limited, cancel := context.WithTimeoutCause(ctx, cmp.Or(timeout, forever),
			hint.Errorf("the run on %s is still going after %s", commit, timeout).
				Next("Wait again: git twoengines wait %s", commit))
		defer cancel()
		step := ui.Start("waiting", "for the run on "+commit)
		err = run.wait(limited)
		step.Done()
		if err != nil {
			return Result{}, err
		}
	}
	if run.State != Finished {
		return Result{}, hint.Errorf("the run on %s ended with no result (%s); its log is %s", commit, run.State, run.Log).
			Next("Start it again: git twoengines run --detach")
	}
	result, err := state.Read[Result](filepath.Join(run.dir, resultFile))
	if err == nil && result.Run.Decision.Mergeable {
		result.Run.Decision, err = run.task.recheck(ctx, ui, run.Commit)
	}
	if err == nil && result.Fix != nil && result.Fix.Decision.Mergeable && result.Fix.Land == nil {
		result.Fix.Decision, err = run.task.recheck(ctx, ui, result.Fix.Decision.Commit)
	}
	return result, err
}

// Cancel stops the runs on a commit, or on all of them, and returns those.
func Cancel(ctx context.Context, ui *console.Console, rev string, all bool) ([]Run, error) {
	runs, err := runsOn(ctx, ui, rev, all)
	if err != nil {
		return nil, err
	}
	runs = slices.DeleteFunc(runs, func(r Run) bool { return r.State != Running })
	for i := range runs {
		if err := runs[i].cancel(ctx); err != nil {
			return nil, err
		}
	}
	return runs, nil
}
