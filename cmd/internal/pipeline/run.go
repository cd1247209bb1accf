// Package pipeline runs what a commit lacks: checks, tests and the review.
package pipeline

import (
	"context"
	"errors"
	"slices"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/cmd/internal/workspace"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
)

// Options say how Run goes about its work.
type Options struct {
	Test   TestOptions
	Review reviewing.Options
	Serial bool // wait for the tests before paying for a review
	Fix    bool
	Merge  bool

	SkipChecks, SkipTests, SkipReview bool

	// Finished, if set, is told of each test or check as it ends.
	Finished func(Job) `json:"-"`
}

// Result is what `run` did and where that leaves the commit.
type Result struct {
	Decision verdict.Decision  `json:"decision"`
	Jobs     []Job             `json:"jobs"` // what ran now; reused evidence is only in Decision
	Review   *reviewing.Result `json:"review"`
	Merge    *gate.Merge       `json:"merge,omitempty"`
}

// todo is what a commit still lacks.
type todo struct {
	checks []policy.Check
	test   *testPlan
	review *reviewing.Plan

	inPlace *workspace.Workspace // the user's work tree; nil if it is left out
	jobsAt  *workspace.Workspace // where the checks and tests run
}

// Run does only what the commit still lacks: the cheap checks, then the tests
// and the review at once, then the decision. A step that gave no result is the
// error; the Run is filled in as far as it got.
func Run(ctx context.Context, g *gate.Gate, opts Options) (Result, error) {
	run := Result{Jobs: []Job{}}
	// A second request for the same commit waits, then finds the work done.
	release, err := g.Lock(ctx, "run-"+g.Commit()[:3], "another run on this commit")
	if err != nil {
		return run, err
	}
	defer release()
	if err := g.Reload(ctx); err != nil {
		return run, err
	}
	c, err := g.Case()
	if err != nil {
		return run, err
	}
	if opts.Merge {
		// The rebase would void whatever is paid for now.
		if behind := gate.NoFastForward(g); behind != nil && c.RangeProblem() == nil {
			merge, err := g.Merge(ctx)
			merge.Decision.Problems = []verdict.Problem{*behind}
			run.Decision, run.Merge = merge.Decision, &merge
			return run, err
		}
	}
	if opts.Fix {
		if err := fixCommit(ctx, g, c.Checks()); err != nil {
			return run, err
		}
	}

	stepErr := runMissing(ctx, g, c, opts, &run)
	if ctx.Err() != nil || stepErr != nil && len(run.Jobs) == 0 && run.Review == nil {
		return run, errors.Join(stepErr, context.Cause(ctx))
	}
	if err := g.Reload(ctx); err != nil {
		return run, errors.Join(stepErr, err)
	}
	if run.Decision, err = g.Check(ctx); err != nil || stepErr != nil || !opts.Merge || !run.Decision.Mergeable {
		return run, errors.Join(stepErr, err)
	}
	merge, err := g.FastForward(ctx, run.Decision)
	run.Decision, run.Merge = merge.Decision, &merge
	return run, err
}

// runMissing makes the evidence that is missing, and adds what it did to run.
func runMissing(ctx context.Context, g *gate.Gate, c *verdict.Case, opts Options, run *Result) error {
	d, err := verdict.Decide(g.History(), g.Question())
	if err != nil || d.Mergeable || d.Landed || d.Has(verdict.BadRange, verdict.BadPolicy) {
		return err
	}
	w, err := g.InspectFirst(ctx)
	if err != nil {
		return err
	}
	work, err := planSteps(ctx, g, c, d, opts)
	if err != nil {
		return err
	}
	if len(work.checks) == 0 && work.test == nil && work.review == nil {
		return nil
	}
	if err := g.Recorder().Ready(ctx); err != nil {
		return err
	}
	work.inPlace, work.jobsAt = w, w
	if w == nil && (len(work.checks) > 0 || work.test != nil) {
		if work.jobsAt, err = g.Workspace(ctx, true); err != nil {
			return err
		}
		defer work.jobsAt.Release()
	}
	finish := func(jobs ...Job) {
		for _, job := range jobs {
			if run.Jobs = append(run.Jobs, job); opts.Finished != nil {
				opts.Finished(job)
			}
		}
	}
	if len(work.checks) > 0 {
		jobs, err := runChecks(ctx, g, c, work.checks, work.jobsAt)
		if finish(jobs...); err != nil || slices.ContainsFunc(jobs, failed) {
			return err
		}
	}
	run.Review, err = testAndReview(ctx, g, work, opts.Serial, finish)
	return err
}

// testAndReview runs both at once, unless serial. Tests that do not pass stop the review.
func testAndReview(ctx context.Context, g *gate.Gate, work todo, serial bool, finish func(...Job)) (review *reviewing.Result, _ error) {
	reviewCtx, cancelReview := context.WithCancelCause(ctx)
	defer cancelReview(nil)
	var testErr error
	testGate := g.Copy()
	tested := make(chan struct{})
	go func() {
		defer close(tested)
		if work.test == nil {
			return
		}
		var job Job
		job, testErr = runTest(ctx, testGate, work.test, work.jobsAt)
		if testErr == nil {
			finish(job)
		}
		if testErr != nil || !job.Passed() {
			cancelReview(errTestsFailed)
		}
	}()
	if serial {
		<-tested
	}
	var reviewErr error
	if work.review != nil && reviewCtx.Err() == nil {
		var result reviewing.Result
		if result, reviewErr = reviewing.Run(reviewCtx, g, work.review, work.inPlace, tested); reviewErr == nil {
			review = &result
		}
	}
	<-tested
	if reviewErr != nil && !errors.Is(reviewErr, gate.ErrUnrecorded) && errors.Is(context.Cause(reviewCtx), errTestsFailed) {
		g.Console().Notef("review: stopped, because %v", errTestsFailed)
		reviewErr = nil
	}
	return review, errors.Join(testErr, reviewErr)
}

var errTestsFailed = errors.New("the tests did not pass")

// planSteps settles every missing step before the first one starts, so that a bad
// setting is refused before time or money is spent.
func planSteps(ctx context.Context, g *gate.Gate, c *verdict.Case, d verdict.Decision, opts Options) (work todo, err error) {
	for _, check := range c.Checks() {
		if pass, _ := c.Runs().Passed(verdict.CheckJob(check.Name)); pass == nil && !opts.SkipChecks {
			work.checks = append(work.checks, check)
		}
	}
	damaged := len(c.Damaged()) > 0
	if d.Has(verdict.NewerEvidence) || d.Has(verdict.Unreadable) && !damaged {
		return todo{}, nil // nothing we record would help
	}
	var testErr error // reported together with the review's, to spare a round of refusals
	if (d.Test == nil || damaged) && !opts.SkipTests {
		if c, err = withdrawPass(ctx, g); err != nil {
			return work, err
		}
		work.test, testErr = planTest(g, c, opts.Test)
	}
	// No review can clear a finding on unchanged content, so none is paid for.
	if opts.SkipReview || !d.Has(verdict.NoReview, verdict.NotCovered, verdict.Unreadable) || d.Has(verdict.OpenFindings) {
		return work, testErr
	}
	if c, err = reviewing.WithdrawAccept(ctx, g, opts.Review); err != nil {
		return work, err
	}
	work.review, err = reviewing.Prepare(ctx, g, c, opts.Review, c.Coverage().NearestAccepted())
	return work, errors.Join(testErr, err)
}
