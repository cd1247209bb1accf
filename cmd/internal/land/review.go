package land

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

const reviewsAtOnce = 8

// reviewEach gets each branch its own review, side by side, and ends those that may not join a stack.
func reviewEach(ctx context.Context, g *gate.Gate, t *ticket) error {
	var group errgroup.Group
	group.SetLimit(reviewsAtOnce)
	asking := g.Console().Interactive
	if len(t.Entries) > 1 {
		g.Console().Interactive = false // answers to several questions at once would get mixed up
	}
	for _, e := range t.Entries {
		group.Go(func() error {
			if err := reviewOne(ctx, g, t.Route, e); err != nil {
				e.fail(err)
			}
			return context.Cause(ctx)
		})
	}
	err := group.Wait()
	g.Console().Interactive = asking
	t.Route.Review.Builder = "" // each entry now has its own
	return err
}

func reviewOne(ctx context.Context, g *gate.Gate, r route, e *entry) error {
	g, err := gate.OpenAt(ctx, g.Console(), r.request(g, e.Name), e.Commit)
	if err != nil {
		return err
	}
	defer g.Close()
	run, err := pipeline.Run(ctx, g, pipeline.Options{Review: r.Review, SkipChecks: true, SkipTests: true, SkipRemotes: true})
	if err != nil {
		return err
	}
	d := run.Decision
	switch {
	case d.Landed:
		e.State = Landed
	case !mayJoin(d):
		e.refuse(run, nil)
	}
	e.Builders = settings.Names(r.Review.Builder)
	for _, review := range d.Reviews {
		e.Builders = append(e.Builders, review.Review.Builders...)
	}
	e.Builders = slices.DeleteFunc(e.Builders, func(name string) bool { return name == record.UnknownBuilder })
	if e.done() {
		return nil
	}
	c, err := g.Case()
	if err != nil {
		return err
	}
	e.Waivers = slices.DeleteFunc(slices.Clone(d.Waivers), func(w record.Record) bool { return w.Waiver.Of != record.WaivePolicy })
	// The decision leaves this one out if there is an ACCEPT too, which the rebased form will lack.
	if waiver := c.Coverage().Waiver(); waiver != nil {
		e.Waivers = append(e.Waivers, *waiver)
	}
	return g.History().Err()
}

// mayJoin reports whether the branch lacks no more than tests and checks. A run
// that failed keeps it out, unless the target has moved on and may have mended that.
func mayJoin(d verdict.Decision) bool {
	return !slices.ContainsFunc(d.Problems, func(p verdict.Problem) bool {
		missing := p.Code == verdict.NoTests || p.Code == verdict.NoCheck
		failed := p.Code.NeedsChange() && p.Code != verdict.OpenFindings
		return !missing && (!failed || d.Base == d.Tip)
	})
}

// restateWaivers gives the rebased form of a branch the waivers of its policy or
// review. That of the policy holds only for the file that the person saw, and that
// of the review only from base on, since what lies below it may not have landed.
func restateWaivers(ctx context.Context, g *gate.Gate, base string, e *entry) error {
	if g.Commit() == e.Commit {
		return nil
	}
	var records []record.Record
	for _, earlier := range e.Waivers {
		waiver := *earlier.Waiver
		waiver.Origin = cmp.Or(waiver.Origin, earlier.ID)
		g.Recorder().After(earlier.Commit) // the work is the same, so the reason may go with it
		restated := record.Record{Kind: record.KindWaiver, Result: record.Waived, Waiver: &waiver, WordsFrom: earlier.WordsFrom}
		if waiver.Of == record.WaiveReview {
			restated.Base = base
		} else if slices.Contains(g.History().Changed(e.Commit, g.Commit()), policy.FileName) {
			continue
		}
		records = append(records, restated)
	}
	if err := g.History().Err(); err != nil || len(records) == 0 {
		return err
	}
	_, err := g.Recorder().Record(ctx, records...)
	return err
}
