package pipeline

import (
	"context"
	"errors"
	"slices"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
)

// todo is what a commit still lacks.
type todo struct {
	checks []policy.Check
	suites []suitePlan
	review *reviewing.Plan
}

// missingSuites drafts the suites that have no pass yet of the command that is asked for.
func missingSuites(g *gate.Gate, c *verdict.Case, opts Options) []suitePlan {
	if opts.SkipTests {
		return nil
	}
	plans := draftSuites(g, neededSuites(c), opts.Test)
	return slices.DeleteFunc(plans, func(plan suitePlan) bool { return len(c.Damaged()) == 0 && plan.done(c) })
}

// planSteps settles every missing step before the first one starts, so that a bad
// setting is refused before time or money is spent.
func planSteps(ctx context.Context, g *gate.Gate, c *verdict.Case, d verdict.Decision, opts Options) (todo, error) {
	if d.Has(verdict.NewerEvidence) || d.Has(verdict.Unreadable) && len(c.Damaged()) == 0 {
		return todo{}, nil // nothing we record would help
	}
	work := todo{suites: missingSuites(g, c, opts)}
	for _, check := range c.Checks() {
		pass, _ := c.Runs().Passed(verdict.CheckJob(check.Name))
		if pass == nil && !opts.SkipChecks {
			work.checks = append(work.checks, check)
		}
	}
	// A run that will not count must not cost the pass that does.
	replacing := slices.DeleteFunc(slices.Clone(work.suites), func(plan suitePlan) bool { return plan.departure() != "" })
	if err := withdrawPasses(ctx, g, replacing); err != nil {
		return work, err
	}
	testErr := settleSuites(g, work.suites) // reported together with the review's, to spare a round of refusals
	if opts.SkipReview || !d.WantsReview() {
		return work, testErr
	}
	if isFutile(g, opts, g.Recorder().Unlisted()) {
		return work, testErr
	}
	c, err := reviewing.WithdrawAccept(ctx, g, opts.Review)
	if err != nil {
		return work, err
	}
	work.review, err = reviewing.Prepare(ctx, g, c, opts.Review, c.Coverage().NearestAccepted())
	if err == nil && isFutile(g, opts, work.review.NotCovering()) {
		work.review = nil
	}
	return work, errors.Join(testErr, err)
}

// isFutile says that no review starts, if there is a reason why its ACCEPT could not count.
// An agent's hook asks for the findings, which count in any case.
func isFutile(g *gate.Gate, opts Options, reason error) bool {
	if reason == nil || opts.Review.HookOf != "" {
		return false
	}
	g.Console().Notef("review: not started, because its ACCEPT would not count: %v", reason)
	return true
}
