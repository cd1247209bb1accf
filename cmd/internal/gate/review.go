package gate

import (
	"context"
	"errors"

	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// Review has the range reviewed, all of it, and records the verdict.
func (g *Gate) Review(ctx context.Context, opts ReviewOptions) (report.Review, error) {
	c, err := g.withdrawAccept(ctx, opts)
	if err != nil {
		return report.Review{}, err
	}
	w, err := g.inspectFirst(ctx)
	if err != nil {
		return report.Review{}, err
	}
	plan, err := g.planReview(ctx, c, opts, c.MergeBase())
	if err != nil {
		return report.Review{}, err
	}
	return g.runReview(ctx, plan, w, nil)
}

// inspectFirst opens the user's work tree if the run is in place, so that dirt
// is refused before anything else is asked. Otherwise it returns nil.
func (g *Gate) inspectFirst(ctx context.Context) (*workspace, error) {
	if !g.inPlace() {
		return nil, nil // a private checkout is opened only when it is needed
	}
	return g.openWorkspace(ctx, false)
}

// ReviewPrompts returns what Review would send. It changes nothing.
func (g *Gate) ReviewPrompts(ctx context.Context, opts ReviewOptions) (prompt.Set, error) {
	c, err := g.Case()
	if err != nil {
		return nil, err
	}
	plan, err := g.draftReview(ctx, c, opts, c.MergeBase())
	if err != nil {
		return nil, err
	}
	return plan.prompts, nil
}

func (g *Gate) withdrawAccept(ctx context.Context, opts ReviewOptions) (*verdict.Case, error) {
	return g.withdraw(ctx, record.Record{Kind: record.KindReview, Review: &record.Review{}},
		func(c *verdict.Case) []record.Record { return c.Accepts(splitNames(opts.Reviewer)) })
}

// runReview reviews in w, or in a private checkout if w is nil or the reviewer
// may write. If tests share w, it looks at the files only once quiet is closed.
func (g *Gate) runReview(ctx context.Context, plan *reviewPlan, w *workspace, quiet <-chan struct{}) (report.Review, error) {
	if w == nil || plan.sandbox != "" {
		var err error
		if w, err = g.openWorkspace(ctx, true); err != nil {
			return report.Review{}, err
		}
		defer w.release()
	}
	result, took, askErr := g.ask(ctx, plan.inquiry, w.dir)
	if askErr != nil && len(result.Findings) == 0 {
		return report.Review{}, askErr
	}
	if quiet != nil && !w.private {
		<-quiet
	}
	// The answer is paid for, so a failed test no longer cancels anything.
	ctx = context.WithoutCancel(ctx)
	if err := w.verify(ctx); err != nil {
		return report.Review{}, errors.Join(err, askErr)
	}
	if askErr != nil {
		return report.Review{}, errors.Join(askErr, g.recordUnfinished(ctx, plan, result))
	}
	summary, err := g.recordReview(ctx, plan, result, took)
	if err != nil {
		err = g.unrecorded(err, func(p report.Printer) { p.Review(summary) })
	}
	return summary, err
}
