package gate

import (
	"context"
	"errors"
	"slices"

	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
)

// RunOptions say how Run goes about its work.
type RunOptions struct {
	Test   TestOptions
	Review ReviewOptions
	Serial bool // wait for the tests before paying for a review
	Fix    bool
	Merge  bool

	SkipChecks, SkipTests bool

	// Finished, if set, is told of each test or check as it ends.
	Finished func(report.Job) `json:"-"`
}

// todo is what a commit still lacks.
type todo struct {
	checks []policy.Check
	test   *testPlan
	review *reviewPlan

	inPlace *workspace // the user's work tree; nil if it is left out
	jobsAt  *workspace // where the checks and tests run
}

// Run does only what the commit still lacks: the cheap checks, then the tests
// and the review at once, then the decision. A step that gave no result is the
// error; the Run is filled in as far as it got.
func (g *Gate) Run(ctx context.Context, opts RunOptions) (report.Run, error) {
	run := report.Run{Jobs: []report.Job{}}
	// A second request for the same commit waits, then finds the work done.
	release, err := g.hold(ctx, "run-"+g.Question.Commit[:3], "another run on this commit")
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
	if opts.Fix {
		if err := g.fixCommit(ctx, c.Checks()); err != nil {
			return run, err
		}
	}
	g.request.Isolated = g.request.Isolated || c.Policy.Test.Isolate

	stepErr := g.supply(ctx, c, opts, &run)
	if ctx.Err() != nil || stepErr != nil && len(run.Jobs) == 0 && run.Review == nil {
		return run, errors.Join(stepErr, context.Cause(ctx))
	}
	if err := g.Reload(ctx); err != nil {
		return run, errors.Join(stepErr, err)
	}
	if run.Decision, err = g.Check(ctx); err != nil || stepErr != nil || !opts.Merge || !run.Decision.Mergeable {
		return run, errors.Join(stepErr, err)
	}
	merge, err := g.land(ctx, run.Decision)
	run.Decision, run.Merge = merge.Decision, &merge
	return run, err
}

// supply makes the evidence that is missing, and adds what it did to run.
func (g *Gate) supply(ctx context.Context, c *verdict.Case, opts RunOptions, run *report.Run) error {
	d, err := verdict.Decide(g.History, g.Question)
	if err != nil || d.Mergeable || d.Landed || d.Has(verdict.BadRange, verdict.BadPolicy) {
		return err
	}
	w, err := g.inspectFirst(ctx)
	if err != nil {
		return err
	}
	work, err := g.plan(ctx, c, d, opts)
	if err != nil {
		return err
	}
	work.inPlace, work.jobsAt = w, w
	if w == nil && (len(work.checks) > 0 || work.test != nil) {
		if work.jobsAt, err = g.openWorkspace(ctx, true); err != nil {
			return err
		}
		defer work.jobsAt.release()
	}
	finish := func(jobs ...report.Job) {
		for _, job := range jobs {
			if run.Jobs = append(run.Jobs, job); opts.Finished != nil {
				opts.Finished(job)
			}
		}
	}
	if len(work.checks) > 0 {
		jobs, err := g.runChecks(ctx, c, work.checks, work.jobsAt)
		if finish(jobs...); err != nil || slices.ContainsFunc(jobs, failed) {
			return err
		}
	}
	run.Review, err = g.testAndReview(ctx, work, opts.Serial, finish)
	return err
}

// testAndReview runs both at once, unless serial. Tests that do not pass stop the review.
func (g *Gate) testAndReview(ctx context.Context, work todo, serial bool, finish func(...report.Job)) (review *report.Review, _ error) {
	reviewing, cancelReview := context.WithCancelCause(ctx)
	defer cancelReview(nil)
	var testErr error
	tested := make(chan struct{})
	go func() {
		defer close(tested)
		if work.test == nil {
			return
		}
		var job report.Job
		if job, testErr = g.runTest(ctx, work.test, work.jobsAt); testErr == nil {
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
	if work.review != nil && reviewing.Err() == nil {
		var result report.Review
		if result, reviewErr = g.runReview(reviewing, work.review, work.inPlace, tested); reviewErr == nil {
			review = &result
		}
	}
	<-tested
	if reviewErr != nil && !errors.Is(reviewErr, errUnrecorded) && errors.Is(context.Cause(reviewing), errTestsFailed) {
		g.console.Notef("review: stopped, because %v", errTestsFailed)
		reviewErr = nil
	}
	return review, errors.Join(testErr, reviewErr)
}

var errTestsFailed = errors.New("the tests did not pass")

// plan settles every missing step before the first one starts, so that a bad
// setting is refused before time or money is spent.
func (g *Gate) plan(ctx context.Context, c *verdict.Case, d verdict.Decision, opts RunOptions) (work todo, err error) {
	for _, check := range c.Checks() {
		if pass, _ := c.Passed(verdict.CheckJob(check.Name)); pass == nil && !opts.SkipChecks {
			work.checks = append(work.checks, check)
		}
	}
	damaged := len(c.Damaged()) > 0
	if d.Has(verdict.NewerEvidence) || d.Has(verdict.Unreadable) && !damaged {
		return todo{}, nil // nothing we record would help
	}
	var testErr error // reported together with the review's, to spare a round of refusals
	if (d.Test == nil || damaged) && !opts.SkipTests {
		if c, err = g.withdrawPass(ctx); err != nil {
			return work, err
		}
		work.test, testErr = g.planTest(ctx, c, opts.Test)
	}
	// No review can clear a finding on unchanged content, so none is paid for.
	if !d.Has(verdict.NoReview, verdict.NotCovered, verdict.Unreadable) || d.Has(verdict.OpenFindings) {
		return work, testErr
	}
	if c, err = g.withdrawAccept(ctx, opts.Review); err != nil {
		return work, err
	}
	work.review, err = g.planReview(ctx, c, opts.Review, c.NearestAccepted())
	if err != nil && testErr != nil && err.Error() == testErr.Error() {
		return work, err
	}
	return work, errors.Join(testErr, err)
}
