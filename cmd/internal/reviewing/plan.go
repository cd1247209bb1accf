package reviewing

import (
	"context"
	"errors"
	"slices"

	"example.com/git-twoengines/cmd/internal/authorship"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// Plan is a request whose answer becomes evidence.
type Plan struct {
	reviewRequest
	base, tree   string
	messages     []git.Message
	memory       verdict.Memory
	excludeRules []string
	ownRules     bool
	replaces     []string
	shortfall    *verdict.Problem
}

// Prepare settles a review of base..commit before anything is paid for.
func Prepare(ctx context.Context, g *gate.Gate, c *verdict.Case, opts Options, base string) (*Plan, error) {
	plan, err := draftReview(ctx, g, c, opts, base)
	if err != nil {
		return nil, err
	}
	// An early base takes in commits that have landed; who wrote those does not matter.
	brought := make(map[string]bool, len(c.Commits))
	for _, commit := range c.Commits {
		brought[commit.ID] = true
	}
	messages := slices.DeleteFunc(slices.Clone(plan.messages), func(m git.Message) bool { return !c.Landed() && !brought[m.Commit] })
	builders, err := authorship.Builders(ctx, g, c, authorship.Given{Builder: opts.Builder, HookOf: opts.HookOf}, messages)
	if err != nil {
		return nil, err
	}
	if plan.reviewerSet, err = chooseReviewers(ctx, g, c.Policy.Review, opts, builders); err != nil {
		return nil, err
	}
	if err := plan.refuseUseless(c.Policy.Review); err != nil {
		return nil, err
	}
	if plan.reviewers, plan.sandbox, err = newReviewers(g, plan.reviewerSet, opts); err != nil {
		return nil, err
	}
	if !c.Landed() {
		plan.shortfall = c.Coverage().WouldNotCover(plan.base, plan.engines, plan.builders)
	}
	if plan.shortfall != nil {
		g.Console().Notef("warning: this review will not be enough to merge: %s", plan.shortfall.What)
	}
	return plan, errors.Join(g.History().Err(), g.Recorder().CanSign())
}

// draftReview writes the prompts for base..commit; a requested base wins over the given one.
func draftReview(ctx context.Context, g *gate.Gate, c *verdict.Case, opts Options, base string) (*Plan, error) {
	var err error
	if g.Request().Base != "" {
		if base, err = g.ResolveBase(ctx); err != nil {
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
	plan := &Plan{base: base, tree: c.Head.Tree, replaces: c.Damaged(), ownRules: c.Source == verdict.WaivedPolicy}
	plan.scope, plan.promptFile = display.Span(base, c.Commit), settings.Get(g.Repo().Config, opts.Prompt, "prompt")
	if plan.diff, err = readPatch(ctx, g, c.Policy.Review, base, c.Commit); err != nil {
		return nil, err
	}
	if len(plan.diff.Excluded) > 0 {
		plan.excludeRules = c.Policy.Review.Exclude
	}
	if plan.messages, err = g.Repo().Messages(ctx, git.Between(c.Commit, base)...); err != nil {
		return nil, err
	}
	if plan.memory, err = remember(ctx, g, c); err != nil {
		return nil, err
	}
	plan.memory.Findings = slices.DeleteFunc(plan.memory.Findings, func(f verdict.Standing) bool { return abandoned(ctx, g, c, f) })
	in := prompt.Input{Scope: "the commits " + plan.scope, Patch: plan.diff}
	for _, message := range slices.Backward(plan.messages) {
		in.Messages = append(in.Messages, prompt.Message{ID: record.Short(message.Commit), Text: message.Text})
	}
	for _, finding := range plan.memory.Findings {
		if finding.Open() {
			in.Open = append(in.Open, finding.Finding)
		} else {
			in.Waived = append(in.Waived, finding.Finding)
		}
	}
	if plan.prompts, err = buildPrompts(g, c, opts, in); err != nil {
		return nil, err
	}
	return plan, g.History().Err()
}
