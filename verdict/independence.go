package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/record"
)

// Party is a builder or a reviewer, with the maker of its model.
type Party struct{ Engine, Maker string }

// IndependentOf reports whether p's review counts for what builder wrote.
func (p Party) IndependentOf(builder Party) bool {
	switch {
	case builder.Engine == record.Human:
		return true
	case p.Engine == builder.Engine || p.Maker == record.UnknownMaker:
		return false
	case builder.Engine == record.UnknownBuilder:
		return true // on the word of whoever named the reviewer
	}
	return builder.Maker != record.UnknownMaker && builder.Maker != p.Maker
}

// IndependentOfAll reports whether p's review alone is enough for the builders' work.
func (p Party) IndependentOfAll(builders []Party) bool {
	return !slices.ContainsFunc(builders, func(builder Party) bool { return !p.IndependentOf(builder) })
}

// TwoMakers reports whether two of the reviewers are independent of each other.
// One of the two is then independent of any builder, even of an unknown model.
func TwoMakers(reviewers []Party) bool {
	return slices.ContainsFunc(reviewers, func(a Party) bool { return slices.ContainsFunc(reviewers, a.IndependentOf) })
}

// Unreviewed returns a builder of whom no reviewer is independent.
func Unreviewed(reviewers, builders []Party) (Party, bool) {
	i := slices.IndexFunc(builders, func(builder Party) bool {
		return !slices.ContainsFunc(reviewers, func(reviewer Party) bool { return reviewer.IndependentOf(builder) })
	})
	if i < 0 || TwoMakers(reviewers) {
		return Party{}, false
	}
	return builders[i], true
}

// WhyDependent says why a reviewer is not independent of a builder.
func WhyDependent(reviewer, builder Party) string {
	switch {
	case reviewer.Engine == builder.Engine:
		return "it wrote some of these commits"
	case reviewer.Maker == record.UnknownMaker:
		return "nothing says who made its model"
	case builder.Maker == record.UnknownMaker:
		return fmt.Sprintf("nothing says which model %s wrote these commits with", builder.Engine)
	}
	return fmt.Sprintf("%s made both its model and that of the builder, %s", reviewer.Maker, builder.Engine)
}

// lacksEngine says what reviews of one range lack: each builder's work needs a reviewer by another maker.
func (c *Coverage) lacksEngine(reviews []record.Record) *Problem {
	if slices.ContainsFunc(reviews, func(r record.Record) bool { return r.Review.NothingReviewed }) {
		return nil // flaw has made sure that there was nothing to read
	}
	reviewers, builders := partiesOf(c.Case, reviews)
	var engines []string
	for _, reviewer := range reviewers {
		engines = append(engines, reviewer.Engine)
	}
	engines = sortedSet(engines)
	builder, unreviewed := Unreviewed(reviewers, builders)
	switch {
	case c.Policy.Review.Dual && len(engines) == 1:
		return c.problem(NoReview, advice.ReviewDual, "only %s reviewed, and the policy asks for two engines", engines[0])
	case c.Policy.Review.Dual && !TwoMakers(reviewers):
		return c.problem(NoReview, advice.ReviewDual,
			"the policy asks for two engines, and %s are not known to be by different makers", strings.Join(engines, " and "))
	case unreviewed:
		return c.problem(NoReview, advice.Review, "only %s reviewed, and %s",
			strings.Join(engines, " and "), WhyDependent(reviewers[0], builder))
	}
	return nil
}

// partiesOf lists the reviewers that the policy takes, and the builders of what they reviewed.
func partiesOf(c *Case, reviews []record.Record) (reviewers, builders []Party) {
	usual := c.history.UsualMaker
	// Format 1 records no makers, and such evidence keeps its meaning: only the names count.
	if !slices.ContainsFunc(reviews, func(r record.Record) bool { return len(r.Review.Makers) > 0 }) {
		usual = func(engine string) string { return engine }
	}
	for _, review := range reviews {
		for _, engine := range c.allowedEngines(review) {
			reviewers = append(reviewers, Party{engine, cmp.Or(review.Review.Makers[engine], usual(engine))})
		}
		for _, engine := range sortedSet(buildersOf(c, review)) {
			builders = append(builders, Party{engine, cmp.Or(review.Review.BuilderMakers[engine], usual(engine))})
		}
	}
	return reviewers, builders
}
