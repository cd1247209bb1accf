package pipeline

import (
	"cmp"
	"context"
	"slices"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// Standing is where a builder's commit stands with its reviewers.
type Standing struct {
	Review   *reviewing.Result // nil if none was needed
	Open     []record.Finding
	Upheld   int // how many of those the builder has disputed in vain
	MayReply bool
}

// Challenge has the commit reviewed, unless its evidence already answers. The
// builder's work starts after since ("" for the empty tree), which matters
// where the target already holds the commit. An error means no verdict.
func Challenge(ctx context.Context, g *gate.Gate, builder, since string, opts reviewing.Options) (Standing, error) {
	opts.HookOf = builder
	c, err := g.Case()
	if err != nil {
		return Standing{}, err
	}
	if c.Landed() {
		base := cmp.Or(since, g.Repo().EmptyTree())
		if g.Target().Tracking != "" {
			return challengePushed(ctx, g.WithBase(base), c, opts)
		}
		g = g.WithLandedBase(ctx, base)
	}
	run, err := Run(ctx, g, Options{Review: opts, SkipChecks: true, SkipTests: true})
	result := Standing{Review: cmp.Or(run.Review, run.Hearing), Open: openFindings(run.Decision.Findings)}
	result.MayReply = c.Policy.Review.AllowsReplies()
	for _, finding := range run.Decision.Findings {
		if finding.Upheld {
			result.Upheld++
		}
	}
	if err != nil || len(result.Open) > 0 {
		return result, err
	}
	for _, p := range run.Decision.Problems {
		if slices.Contains([]verdict.Code{verdict.BadRange, verdict.BadPolicy, verdict.Unreadable, verdict.NewerEvidence, verdict.NoReview, verdict.NotCovered}, p.Code) {
			return result, &p
		}
	}
	return result, nil
}

// challengePushed reviews a commit that went straight to the remote's target.
// The record names the real tip, so that it never passes for a review before landing.
func challengePushed(ctx context.Context, g *gate.Gate, c *verdict.Case, opts reviewing.Options) (result Standing, err error) {
	if !slices.ContainsFunc(g.History().Notes(c.Commit)[c.Commit].Records, func(r record.Record) bool {
		return r.Kind == record.KindReview && r.Result != record.Withdrawn
	}) {
		review, err := reviewing.Review(ctx, g, opts)
		if err == nil {
			result.Review, err = &review, g.Reload(ctx)
		}
		if err != nil {
			return result, err
		}
	}
	if c, err = g.Case(); err != nil {
		return result, err
	}
	result.Open = openFindings(c.Findings())
	return result, nil
}

func openFindings(standing []verdict.Standing) (open []record.Finding) {
	for _, finding := range verdict.OpenOnly(standing) {
		open = append(open, finding.Finding)
	}
	return open
}
