// Package pipeline runs what a commit lacks: checks, tests and the review.
package pipeline

import (
	"context"
	"errors"
	"slices"
	"sync"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/verdict"
)

// Options say how Run goes about its work.
type Options struct {
	Test   TestOptions
	Review reviewing.Options
	Serial bool // wait for the tests before paying for a review
	Fix    bool
	Merge  bool

	SkipChecks, SkipTests, SkipReview bool
	// SkipRemotes is for a caller that has just taken in the remote's evidence.
	SkipRemotes bool

	// Finished, if set, is told of each test or check as it ends.
	Finished func(Job) `json:"-"`
	// Reviewed, if set, is told of a review or hearing once it is recorded.
	Reviewed func(reviewing.Result) `json:"-"`
}

// Result is what `run` did and where that leaves the commit.
type Result struct {
	Decision verdict.Decision  `json:"decision"`
	Jobs     []Job             `json:"jobs"` // what ran now; reused evidence is only in Decision
	Review   *reviewing.Result `json:"review"`
	Hearing  *reviewing.Result `json:"hearing,omitempty"` // of the builder's replies, before all else
	Merge    *gate.Merge       `json:"merge,omitempty"`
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
	if err := reload(ctx, g, !opts.SkipRemotes); err != nil {
		return run, err
	}
	c, err := g.Case()
	if err != nil {
		return run, err
	}
	if opts.Merge {
		// The rebase would void whatever is paid for now.
		behind := gate.NoFastForward(g)
		if behind != nil && c.RangeProblem() == nil {
			merge, err := g.Merge(ctx)
			merge.Decision.Problems = []verdict.Problem{*behind}
			run.Decision, run.Merge = merge.Decision, &merge
			return run, err
		}
	}
	if opts.Fix {
		if err := fixCommit(ctx, g, c); err != nil {
			return run, err
		}
	}

	stepErr := runMissing(ctx, g, c, opts, &run)
	if ctx.Err() != nil || stepErr != nil && len(run.Jobs) == 0 && run.Review == nil && run.Hearing == nil {
		return run, errors.Join(stepErr, context.Cause(ctx))
	}
	// A teammate may have recorded a failure while the work ran.
	worked := len(run.Jobs) > 0 || run.Review != nil
	if err := reload(ctx, g, opts.Merge && worked && !opts.SkipRemotes); err != nil {
		return run, errors.Join(stepErr, err)
	}
	if run.Decision, err = g.Check(ctx); err != nil || stepErr != nil || !opts.Merge || !run.Decision.Mergeable {
		return run, errors.Join(stepErr, err)
	}
	merge, err := g.FastForward(ctx, run.Decision)
	run.Decision, run.Merge = merge.Decision, &merge
	return run, err
}

func reload(ctx context.Context, g *gate.Gate, askRemotes bool) error {
	if askRemotes {
		return gate.AskRemotes(ctx, g)
	}
	return g.Reload(ctx)
}

// runMissing makes the evidence that is missing, and adds what it did to run.
func runMissing(ctx context.Context, g *gate.Gate, c *verdict.Case, opts Options, run *Result) error {
	d, err := verdict.Decide(g.History(), g.Question())
	if err != nil || d.Landed && !d.FailedSinceMerge || d.Has(verdict.BadRange, verdict.BadPolicy) {
		return err
	}
	if d.Mergeable && len(missingSuites(g, c, opts)) == 0 {
		return nil
	}
	w, err := g.InspectFirst(ctx)
	if err != nil {
		return err
	}
	if !opts.SkipReview && slices.ContainsFunc(d.Findings, verdict.Standing.NeedsHearing) {
		if c, d, err = hear(ctx, g, opts, run); err != nil {
			return err
		}
	}
	work, err := planSteps(ctx, g, c, d, opts)
	hasJobs := len(work.checks)+len(work.suites) > 0
	if err != nil || !hasJobs && work.review == nil {
		return err
	}
	if err := g.Recorder().Ready(ctx); err != nil {
		return err
	}
	if err := makeBaselines(ctx, g, work.suites); err != nil {
		return err
	}
	if w == nil && hasJobs {
		if w, err = g.Workspace(ctx, true); err != nil {
			return err
		}
		defer w.Release()
	}
	tests, err := openBatches(ctx, g, work.suites, w)
	defer tests.release()
	if err != nil {
		return err
	}
	steps := &steps{gate: g, opts: opts, result: run}
	if len(work.checks) > 0 {
		jobs, err := runChecks(ctx, g, c, work.checks, w)
		steps.finish(jobs)
		if err != nil || slices.ContainsFunc(jobs, failed) {
			return err
		}
	}
	return steps.testAndReview(ctx, tests, work.review)
}

// hear has the builder's replies answered, and returns where that leaves the commit.
func hear(ctx context.Context, g *gate.Gate, opts Options, run *Result) (*verdict.Case, verdict.Decision, error) {
	var err error
	run.Hearing, err = reviewing.Hear(ctx, g, opts.Review)
	if run.Hearing != nil && opts.Reviewed != nil {
		opts.Reviewed(*run.Hearing)
	}
	if err != nil {
		return nil, verdict.Decision{}, err
	}
	d, err := verdict.Decide(g.History(), g.Question())
	return verdict.Open(g.History(), g.Question()), d, err
}

// steps adds results to a run as they come.
type steps struct {
	gate   *gate.Gate
	opts   Options
	result *Result
	mu     sync.Mutex // keeps the tests and the review from reporting at the same time
}

// finish passes over the jobs of a void run.
func (s *steps) finish(jobs []Job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, job := range jobs {
		if job.ID == "" {
			continue
		}
		s.result.Jobs = append(s.result.Jobs, job)
		if s.opts.Finished != nil {
			s.opts.Finished(job)
		}
	}
}

// Why a review is stopped.
var (
	errTestsFailed  = errors.New("the tests did not pass")
	errNoTestResult = errors.New("the tests gave no result")
)

// testAndReview runs both at once, unless serial. Tests that cannot pass stop the review.
func (s *steps) testAndReview(ctx context.Context, tests batches, plan *reviewing.Plan) error {
	reviewCtx, stopReview := context.WithCancelCause(ctx)
	defer stopReview(nil)
	var testErr error
	tested := make(chan struct{})
	go func() {
		defer close(tested)
		var jobs []Job
		jobs, testErr = tests.run(ctx, stopReview)
		s.finish(jobs)
	}()
	if s.opts.Serial {
		<-tested
	}
	var reviewErr error
	if plan != nil && reviewCtx.Err() == nil {
		reviewErr = s.review(reviewCtx, plan)
	}
	<-tested
	if reviewErr != nil && !errors.Is(reviewErr, gate.ErrUnrecorded) && reviewCtx.Err() != nil && ctx.Err() == nil {
		s.gate.Console().Notef("review: stopped, because %v", context.Cause(reviewCtx))
		reviewErr = nil
	}
	return errors.Join(testErr, reviewErr)
}

func (s *steps) review(ctx context.Context, plan *reviewing.Plan) error {
	review, err := reviewing.Run(ctx, s.gate, plan)
	if errors.Is(err, gate.ErrUnrecorded) {
		s.gate.Console().Notef("review: answered, but that could not be stored") // the tests may take much longer
	}
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.result.Review = &review
	if s.opts.Reviewed != nil {
		s.opts.Reviewed(review)
	}
	return nil
}
