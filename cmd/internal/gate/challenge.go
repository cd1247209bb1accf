package gate

import (
	"cmp"
	"context"
	"slices"

	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// Challenge is where a builder's commit stands with its reviewers.
type Challenge struct {
	Review *report.Review // nil if none was needed
	Open   []record.Finding
}

// Challenge has the commit reviewed, unless its evidence already answers. The
// builder's work starts after since ("" for the empty tree), which matters
// where the target already holds the commit. An error means no verdict.
func (g *Gate) Challenge(ctx context.Context, builder, since string, opts ReviewOptions) (Challenge, error) {
	opts.hookOf = builder
	c, err := g.Case()
	if err != nil {
		return Challenge{}, err
	}
	if c.Landed() {
		g.request.Base = cmp.Or(since, g.Repo.EmptyTree())
		if g.Target.Tracking != "" {
			return g.challengePushed(ctx, c, opts)
		}
		g.standInForTip(ctx)
		g.request.Base = "" // so that a review starts at the last accepted commit
	}
	run, err := g.Run(ctx, RunOptions{Review: opts, SkipChecks: true, SkipTests: true})
	result := Challenge{Review: run.Review, Open: openFindings(run.Decision.Findings)}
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
func (g *Gate) challengePushed(ctx context.Context, c *verdict.Case, opts ReviewOptions) (result Challenge, err error) {
	if !slices.ContainsFunc(g.History.Notes(c.Commit)[c.Commit].Records, func(r record.Record) bool {
		return r.Kind == record.KindReview && r.Result != record.Withdrawn
	}) {
		review, err := g.Review(ctx, opts)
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
