package reviewing

import (
	"context"
	"errors"
	"slices"

	"example.com/git-twoengines/cmd/internal/authorship"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/material"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// Plan is a request whose answer becomes evidence.
type Plan struct {
	reviewRequest
	base         string
	links        []record.Record // by which a rewrite of the work finds its builders
	input        prompt.Input    // all but the change itself
	memory       verdict.Memory
	excludeRules []string
	ownRules     bool
	replaces     []string
	shortfall    *verdict.Problem
}

// Prepare settles a review of base..commit before anything is paid for. Of work
// that was accepted before a rewrite, the reviewer gets only what differs.
func Prepare(ctx context.Context, g *gate.Gate, c *verdict.Case, opts Options, base string) (*Plan, error) {
	plan, err := draftReview(ctx, g, c, opts, base)
	if err != nil {
		return nil, err
	}
	var smaller *delta
	if !plan.nothingToRead {
		if err := plan.chooseEngines(ctx, g, c, opts); err != nil {
			return nil, err
		}
		if !opts.whole {
			smaller = findDelta(ctx, g, plan, opts)
		}
	}
	if err := plan.writePrompts(ctx, g, c, smaller); err != nil {
		return nil, err
	}
	if plan.shortfall != nil {
		g.Console().Notef("warning: this review will not be enough to merge: %s", plan.shortfall.What)
	}
	return plan, errors.Join(g.History().Err(), g.Recorder().CanSign())
}

func (plan *Plan) chooseEngines(ctx context.Context, g *gate.Gate, c *verdict.Case, opts Options) error {
	// An early base takes in commits that have landed; who wrote those does not matter.
	commits := verdict.CommitIDs(g.History().Range(plan.base, c.Commit).Commits)
	brought := make(map[string]bool, len(c.Commits))
	for _, commit := range c.Commits {
		brought[commit.ID] = true
	}
	commits = slices.DeleteFunc(commits, func(id string) bool { return !c.Landed() && !brought[id] })
	known := plan.memory.Authors(commits...)
	if err := g.History().Err(); err != nil {
		return err
	}
	builders, err := authorship.Builders(g, authorship.Given{Builder: opts.Builder, HookOf: opts.HookOf}, known)
	if err != nil {
		return err
	}
	if plan.reviewerSet, err = chooseReviewers(ctx, g, c.Policy.Review, opts, builders); err != nil {
		return err
	}
	if err := plan.refuseUseless(g); err != nil {
		return err
	}
	if err := plan.setUp(g); err != nil {
		return err
	}
	plan.links = verdict.BuilderLinks(c, commits, plan.builders)
	plan.findShortfall(c)
	return nil
}

func (plan *Plan) findShortfall(c *verdict.Case) {
	if !c.Landed() {
		plan.shortfall = c.Coverage().WouldNotCover(plan.base, plan.details())
	}
}

// draftReview settles the range, the rules and the earlier findings. A requested base wins over the given one.
func draftReview(ctx context.Context, g *gate.Gate, c *verdict.Case, opts Options, base string) (*Plan, error) {
	var err error
	if g.Request().Base != "" {
		if base, err = gate.ResolveBase(ctx, g); err != nil {
			return nil, err
		}
		if base == c.Commit {
			return nil, hint.Errorf("the range is empty: --base %s already holds the commit", g.Request().Base).
				Next("Name an earlier base")
		}
	}
	if problem := c.RangeProblem(); problem != nil && (g.Request().Base == "" || !c.Landed()) {
		return nil, problem
	}
	if problem := c.PolicyProblem(); problem != nil {
		return nil, problem
	}
	plan := &Plan{base: base, replaces: c.Damaged(), ownRules: c.Source == verdict.WaivedPolicy}
	plan.scope, plan.promptFile = display.Span(base, c.Commit), settings.Get(g.Repo().Config, opts.Prompt, "prompt")
	if plan.input, err = readRules(g, c, opts); err != nil {
		return nil, err
	}
	plan.input.Scope, plan.rules = "the commits "+plan.scope, rulesDigest(plan.input, c.Policy.Review)
	if plan.memory, err = Remember(ctx, g, c); err != nil {
		return nil, err
	}
	plan.input.Earlier, plan.open = earlierOf(plan.memory.Findings), openKeys(plan.memory.Findings)
	// Only a reviewer can say that an open finding is fixed.
	plan.nothingToRead = len(plan.open) == 0 && verdict.AllExcluded(c, base, c.Commit)
	return plan, g.History().Err()
}

// writePrompts shows the delta if there is one and it is less to read, and otherwise the whole range.
func (plan *Plan) writePrompts(ctx context.Context, g *gate.Gate, c *verdict.Case, smaller *delta) error {
	reader, err := material.Open(ctx, g.Repo(), c.Policy.Review)
	if err != nil {
		return err
	}
	defer reader.Close()
	whole, err := reader.Range(ctx, plan.base, c.Commit)
	_, tooLarge := errors.AsType[*patch.TooLargeError](err)
	if smaller != nil && (tooLarge || smaller.Size() < whole.Size()) && plan.show(c, smaller.Material) == nil {
		plan.fromCommits, plan.fromReviews = smaller.origins()
		return nil
	}
	if err != nil {
		return err
	}
	return plan.show(c, whole)
}

func (plan *Plan) show(c *verdict.Case, m material.Material) (err error) {
	plan.unseen, plan.excludeRules = m.Unseen, nil
	if len(m.Unseen.Excluded) > 0 {
		plan.excludeRules = c.Policy.Review.Exclude
	}
	if !plan.nothingToRead {
		in := plan.input
		in.Patch, in.Messages, in.Delta = m.Patch, m.Messages, m.Delta
		plan.prompts, err = prompt.Build(in)
	}
	return err
}
