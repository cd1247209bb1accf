package reviewing

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/authorship"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// Options choose and tune the reviewers. They are text because even a
// bad number is refused only after the earlier ACCEPT is withdrawn.
type Options struct {
	Builder, Reviewer string
	Dual              bool
	Model, Effort     string
	Budget, Timeout   string
	Prompt            string // a file that replaces the built-in instructions

	// Accepted lists the accepted commits that the work was made from, in the order in which it
	// stacks them. Without it they are looked for among the earlier versions of the branch.
	Accepted []string `json:"-"`

	whole    bool // no delta review
	readOnly bool // overrides the personal sandbox setting
	// HookOf is the agent whose hook asks. It can ask nobody about commits that
	// name no builder: either engine may have written those, so both review.
	HookOf string `json:"-"`
}

// reviewerSet is who wrote the work and who reviews it.
type reviewerSet struct {
	builders []string
	engines  []string
}

// chooseReviewers picks reviewers that did not write the work.
func chooseReviewers(ctx context.Context, g *gate.Gate, rules policy.Review, opts Options, builders []string) (reviewerSet, error) {
	named, preferred := settings.Names(opts.Reviewer), settings.Names(settings.Get(g.Repo().Config, "", "reviewer"))
	// A standing preference for a built-in engine says nothing about who wrote this range.
	vouched := len(named) > 0 || len(preferred) > 0 && !slices.ContainsFunc(preferred, engine.IsBuiltIn)
	dual, err := g.Repo().Config.Bool("twoengines.dual", false)
	if err != nil {
		return reviewerSet{}, err
	}
	dual = dual && len(named) == 0 || opts.Dual || rules.Dual || len(named) == 0 && len(preferred) > 1
	if slices.Contains(builders, record.UnknownBuilder) && !vouched && !dual {
		if opts.HookOf != "" {
			dual = true
		} else if builders, err = authorship.Ask(ctx, g, builders); err != nil {
			return reviewerSet{}, err
		}
	}

	candidates := candidateEngines(g, rules, preferred)
	if len(named) == 0 && !dual {
		if i := slices.IndexFunc(candidates, func(name string) bool { return !slices.Contains(builders, name) }); i >= 0 {
			named = []string{candidates[i]}
		} else {
			dual = true // each wrote some of it, so each reviews the other
		}
	}
	for _, name := range candidates {
		if (dual && len(named) < 2) && !slices.Contains(named, name) {
			named = append(named, name)
		}
	}
	p := reviewerSet{builders: builders, engines: settings.Set(named)}
	if len(named) > 2 || len(p.engines) < len(named) {
		return p, errors.New("name one reviewer, or two different ones")
	}
	return p, validateEngines(g, p.engines)
}

// candidateEngines lists the engines to choose from, best first.
func candidateEngines(g *gate.Gate, rules policy.Review, preferred []string) []string {
	others := slices.Clone(rules.Engines)
	if len(others) == 0 {
		others = engine.Defaults()
	} else {
		preferred = slices.DeleteFunc(preferred, func(name string) bool { return !slices.Contains(others, name) })
	}
	missing := func(name string) int {
		if settings.Engine(g.Repo().Config, name, "command") != "" || engine.IsBuiltIn(name) && proc.Installed(name) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(others, func(a, b string) int { return missing(a) - missing(b) })
	return append(preferred, others...)
}

func validateEngines(g *gate.Gate, names []string) error {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	for _, name := range names {
		if strings.Trim(name, letters) != "" || name == record.Human || name == record.UnknownBuilder {
			return hint.Errorf("%q cannot be an engine's name", name).
				Next("Use letters, digits, - and _, other than human and unknown")
		}
		if !settings.IsEngine(g.Repo().Config, name) {
			return hint.Errorf("the reviewer %q is not known", name).
				Next("Name %s, or set it up: git config twoengines.engine.%s.command '<command>'", engine.Listed(), name)
		}
	}
	return nil
}

// refuseUseless stops a review that could not count before it is paid for.
func (p reviewerSet) refuseUseless(rules policy.Review) error {
	counting := slices.DeleteFunc(slices.Clone(p.engines), func(name string) bool {
		return len(rules.Engines) > 0 && !slices.Contains(rules.Engines, name)
	})
	switch {
	case len(counting) == 0:
		return hint.Errorf("the policy takes reviews only from %s", strings.Join(rules.Engines, ", ")).
			Next("Name one of them with --reviewer")
	case len(counting) == 1 && !verdict.Independent(counting[0], p.builders):
		return hint.Errorf("%s wrote this, so it cannot be the reviewer", counting[0]).
			Next("Name another engine with --reviewer, or leave that out")
	}
	return nil
}
