package fix

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
)

func (l *loop) run(ctx context.Context) error {
	if err := l.resume(ctx); err != nil {
		return err
	}
	for {
		if stop := l.reasonToStop(); stop != "" {
			l.Stopped = stop
			return nil
		}
		before := standingOf(l.Decision, l.progress.Failures)
		if err := l.build(ctx); err != nil {
			return err
		}
		if l.progress.Attempt == nil {
			continue // it was thrown away
		}
		if l.progress.Attempt.Commit == l.progress.Head && len(l.progress.Attempt.Replies) == 0 {
			l.Stopped, l.progress.Attempt, l.progress.Retest = NoChange, nil, true
			return l.progress.save()
		}
		kept, err := l.judgeAttempt(ctx)
		if err != nil {
			return err
		}
		if kept && l.reasonToStop() == "" && !standingOf(l.Decision, l.progress.Failures).improves(before) {
			l.Stopped = NoProgress
			return nil
		}
	}
}

// resume gets a decision on where the last call stopped, and pays for nothing that it paid for.
func (l *loop) resume(ctx context.Context) error {
	p := l.progress
	switch {
	case p.Retest:
		p.Retest, p.Failures = false, nil
	case len(p.Failures) == 0 && p.Head == l.start.Commit():
		var err error
		if p.Failures, err = pipeline.KeptFailures(l.start, l.Test); err != nil {
			return err
		}
	}
	paid := len(p.Failures) > 0 || p.Attempt != nil
	if err := l.gateHead(ctx, pipeline.Options{SkipChecks: paid, SkipTests: paid, SkipReview: paid}); err != nil {
		return err
	}
	if p.Attempt != nil {
		_, err := l.judgeAttempt(ctx)
		return err
	}
	if len(p.Failures) > 0 && !l.Decision.Has(verdict.TestsFailed, verdict.CheckFailed) {
		p.Failures = nil // a run since has replaced them
		return l.gateHead(ctx, pipeline.Options{})
	}
	return nil
}

func (l *loop) reasonToStop() Stop {
	d := l.Decision
	switch {
	case d.Mergeable:
		return Accepted
	case l.heard && slices.ContainsFunc(verdict.OpenOnly(d.Findings), func(f verdict.Standing) bool { return f.Upheld }):
		return Upheld
	case l.budgetSpent():
		return BudgetSpent
	case !d.NeedsChange():
		return Blocked
	case l.Result.Rounds >= l.Request.Rounds:
		return RoundsUsed
	}
	return ""
}

func (l *loop) budgetSpent() bool { return l.budget > 0 && l.spent() >= l.budget }

// gateRun is run on one commit of the loop, but for the steps that opts skips.
func (l *loop) gateRun(ctx context.Context, commit string, opts pipeline.Options) (pipeline.Result, error) {
	g, err := l.open(ctx, commit)
	if err != nil {
		return pipeline.Result{}, err
	}
	defer g.Close()
	opts.Test, opts.Review = l.Test, l.Review
	opts.SkipRemotes = l.Decision.Commit != "" // only the first run can find a teammate's work
	opts.Reviewed = l.noteReview
	run, err := pipeline.Run(ctx, g, opts)
	l.heard = l.heard || run.Hearing != nil
	if err != nil && run.Decision.Commit == "" {
		run.Decision, _ = g.Check(ctx) // for the account; err says what went wrong
	}
	return run, err
}

// gateHead runs the gate on the last commit that was kept.
func (l *loop) gateHead(ctx context.Context, opts pipeline.Options) error {
	run, err := l.gateRun(ctx, l.progress.Head, opts)
	l.adopt(run)
	return errors.Join(err, l.progress.save())
}

// adopt makes a run's result the state of the loop.
func (l *loop) adopt(run pipeline.Result) {
	l.Decision = run.Decision
	if len(run.Jobs) > 0 {
		l.progress.Failures = slices.DeleteFunc(slices.Clone(run.Jobs), pipeline.Job.Passed)
	}
	for _, standing := range slices.Concat(run.Decision.Findings, run.Decision.Withdrawn) {
		l.noteFinding(standing.Finding, standing.Status())
	}
}

// judgeAttempt tests the builder's attempt, and unless that throws it away has it
// reviewed. The review waits for the tests, so that no discarded attempt pays for one.
func (l *loop) judgeAttempt(ctx context.Context) (kept bool, _ error) {
	p, attempt := l.progress, l.progress.Attempt
	if attempt.Commit != p.Head {
		run, err := l.gateRun(ctx, attempt.Commit, pipeline.Options{SkipReview: true})
		if pipeline.GaveNoResult(err) && ctx.Err() == nil {
			return false, l.discard(strings.ReplaceAll(err.Error(), "\n", "; "), hint.Steps(err)...)
		}
		if err != nil {
			return false, err
		}
		why, err := l.fewerTests(ctx, attempt.Commit)
		if err != nil {
			return false, err
		}
		if why != "" {
			return false, l.discard(why)
		}
		p.Head, p.Failures = attempt.Commit, nil
		l.adopt(run)
		if err := p.save(); err != nil {
			return false, err
		}
	}
	if err := l.recordReplies(ctx, attempt.Replies); err != nil {
		return false, err
	}
	p.Attempt, p.Discarded = nil, ""
	unpaid := len(p.Failures) > 0 || l.budgetSpent()
	return true, l.gateHead(ctx, pipeline.Options{SkipChecks: true, SkipTests: true, SkipReview: unpaid})
}

// discard throws the attempt away. The details are for the builder's next turn.
func (l *loop) discard(why string, details ...string) error {
	l.start.Console().Notef("fix: the attempt is thrown away: %s", why)
	l.Discarded = append(l.Discarded, why)
	l.progress.Attempt, l.progress.Discarded = nil, strings.Join(append([]string{why}, details...), "\n")
	return l.progress.save()
}

// recordReplies passes over a reply that cannot be made: the finding then just stays as it is.
func (l *loop) recordReplies(ctx context.Context, replies []reply) error {
	if len(replies) == 0 {
		return nil
	}
	g, err := l.open(ctx, l.progress.Head)
	if err != nil {
		return err
	}
	defer g.Close()
	for _, r := range replies {
		if _, err := reviewing.Reply(ctx, g, r.ID, r.Reason); err != nil {
			g.Console().Notef("fix: the reply to %s is not recorded: %v", r.ID, err)
		}
	}
	return context.Cause(ctx)
}

// standing is what keeps a commit from merging, in a form that two rounds can be compared by.
type standing []string

func standingOf(d verdict.Decision, failures []pipeline.Job) (s standing) {
	for _, finding := range verdict.OpenOnly(d.Findings) {
		s = append(s, finding.Key)
	}
	for _, job := range failures {
		// Without digits, since times and addresses differ in every run.
		s = append(s, strings.Join(strings.FieldsFunc(job.Run.Name+job.Run.Why+job.Tail, unicode.IsDigit), ""))
	}
	return s
}

// improves reports whether anything that stood before has ended, or fails in another way.
func (s standing) improves(before standing) bool {
	return slices.ContainsFunc(before, func(item string) bool { return !slices.Contains(s, item) })
}
