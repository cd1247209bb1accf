// Package reviewing plans a review, chooses its reviewers, records the verdict, and takes waivers.
package reviewing

import (
	"context"
	"errors"
	"maps"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/cmd/internal/workspace"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/runner/review"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// Result is a finished review, whether evidence or advice.
type Result struct {
	Verdict record.Result `json:"verdict"`
	Scope   string        `json:"scope"`
	Commit  string        `json:"commit,omitempty"`
	Base    string        `json:"base,omitempty"`
	// Hearing means that the engines were asked only about the builder's replies.
	Hearing bool `json:"hearing,omitempty"`
	verdict.Round
	Details record.Review `json:"review"`
	// ReportFile is where an advisory review's report is kept.
	ReportFile string `json:"report_file,omitempty"`
	// Shortfall says why an ACCEPT is not enough by itself.
	Shortfall *verdict.Problem `json:"shortfall,omitempty"`
}

// Review has the range reviewed, all of it, and records the verdict. If the builder
// has replied to a finding, that is heard first, and may leave nothing else to ask.
func Review(ctx context.Context, g *gate.Gate, opts Options) (Result, error) {
	heard, err := Hear(ctx, g, opts)
	if err != nil {
		return Result{}, err
	}
	if heard != nil {
		d, err := verdict.Decide(g.History(), g.Question())
		if err != nil || !d.WantsReview() {
			return *heard, err
		}
	}
	c, err := WithdrawAccept(ctx, g, opts)
	if err != nil {
		return Result{}, err
	}
	if _, err := g.InspectFirst(ctx); err != nil {
		return Result{}, err
	}
	opts.whole = true
	plan, err := Prepare(ctx, g, c, opts, c.MergeBase())
	if err != nil {
		return Result{}, err
	}
	if err := g.Recorder().Ready(ctx); err != nil {
		return Result{}, err
	}
	return Run(ctx, g, plan)
}

// Prompts returns what Review would send. It changes nothing.
func Prompts(ctx context.Context, g *gate.Gate, opts Options) (prompt.Set, error) {
	c, err := g.Case()
	if err != nil {
		return nil, err
	}
	plan, err := draftReview(ctx, g, c, opts, c.MergeBase())
	if err != nil {
		return nil, err
	}
	err = plan.writePrompts(ctx, g, c, nil)
	return plan.prompts, err
}

// WithdrawAccept takes back the user's own ACCEPT, and returns the case as it then stands.
func WithdrawAccept(ctx context.Context, g *gate.Gate, opts Options) (*verdict.Case, error) {
	return g.Recorder().Withdraw(ctx, record.Record{Kind: record.KindReview, Review: &record.Review{}},
		func(c *verdict.Case) []record.Record { return c.Coverage().Accepts(settings.Names(opts.Reviewer)) })
}

// Run carries out the plan and records the verdict. The reviewer works in a
// private checkout, away from the user's ignored files and branches.
func Run(ctx context.Context, g *gate.Gate, plan *Plan) (Result, error) {
	if plan.nothingToRead {
		const why = "Nothing was reviewed: the policy excludes every changed file."
		return recordReview(ctx, g, plan, review.Result{Summary: why, Report: why + "\n"}, 0)
	}
	w, err := workspace.ForReading(ctx, g.Repo(), g.Commit())
	if err != nil {
		return Result{}, err
	}
	defer w.Release()
	planned := plan.makers
	result, took, askErr := askWithFallback(ctx, g, &plan.reviewRequest, w.Dir)
	if askErr != nil && len(result.Findings) == 0 {
		return Result{}, askErr
	}
	// The answer is paid for, so a failed test no longer cancels anything.
	ctx = context.WithoutCancel(ctx)
	if err := w.Verify(ctx); err != nil {
		return Result{}, errors.Join(err, askErr)
	}
	if askErr != nil {
		return Result{}, errors.Join(askErr, recordUnfinished(ctx, g, plan, result, took))
	}
	if !maps.Equal(planned, plan.makers) { // another engine or model answered
		c, err := g.Case()
		if err != nil {
			return Result{}, err
		}
		plan.findShortfall(c)
	}
	summary, err := recordReview(ctx, g, plan, result, took)
	if err != nil {
		err = &gate.Unrecorded{Result: summary, Err: err}
	}
	return summary, err
}
