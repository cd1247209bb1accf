package gate

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// ReviewOptions choose and tune the reviewers. They are text because even a
// bad number is refused only after the earlier ACCEPT is withdrawn.
type ReviewOptions struct {
	Builder, Reviewer string
	Dual              bool
	Model, Effort     string
	Budget, Timeout   string
	Prompt            string // a file that replaces the built-in instructions

	readOnly bool // overrides the personal sandbox setting
	// hookOf is the agent whose hook asks. It can ask nobody about commits that
	// name no builder: either engine may have written those, so both review.
	hookOf string
}

// panel is who wrote the work and who reviews it.
type panel struct {
	builders []string
	engines  []string
}

func (g *Gate) isEngine(name string) bool {
	return isBuiltIn(name) || g.engineSetting(name, "command") != ""
}

func isBuiltIn(name string) bool { return name == engine.Claude || name == engine.Codex }

func (g *Gate) engineSetting(name, key string) string { return g.setting("", "engine."+name+"."+key) }

// choosePanel picks reviewers that did not write the work.
func (g *Gate) choosePanel(ctx context.Context, rules policy.Review, opts ReviewOptions, builders []string) (panel, error) {
	named, preferred := splitNames(opts.Reviewer), splitNames(g.setting("", "reviewer"))
	// A standing preference for a built-in engine says nothing about who wrote this range.
	vouched := len(named) > 0 || len(preferred) > 0 && !slices.ContainsFunc(preferred, isBuiltIn)
	dual, err := g.Repo.Config.Bool("twoengines.dual", false)
	if err != nil {
		return panel{}, err
	}
	dual = dual && len(named) == 0 || opts.Dual || rules.Dual || len(named) == 0 && len(preferred) > 1
	if slices.Contains(builders, record.UnknownBuilder) && !vouched && !dual {
		if opts.hookOf != "" {
			dual = true
		} else if builders, err = g.askBuilder(ctx, builders); err != nil {
			return panel{}, err
		}
	}

	candidates := g.candidates(rules, preferred)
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
	p := panel{builders: builders, engines: sortedSet(named)}
	if len(named) > 2 || len(p.engines) < len(named) {
		return p, errors.New("name one reviewer, or two different ones")
	}
	return p, g.validateEngines(p.engines)
}

// candidates lists the engines to choose from, best first.
func (g *Gate) candidates(rules policy.Review, preferred []string) []string {
	others := slices.Clone(rules.Engines)
	if len(others) == 0 {
		others = []string{engine.Codex, engine.Claude}
	} else {
		preferred = slices.DeleteFunc(preferred, func(name string) bool { return !slices.Contains(others, name) })
	}
	missing := func(name string) int {
		if g.engineSetting(name, "command") != "" || isBuiltIn(name) && proc.Installed(name) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(others, func(a, b string) int { return missing(a) - missing(b) })
	return append(preferred, others...)
}

func (g *Gate) validateEngines(names []string) error {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	for _, name := range names {
		if strings.Trim(name, letters) != "" || name == record.Human || name == record.UnknownBuilder {
			return hint.Errorf("%q cannot be an engine's name", name).
				Next("Use letters, digits, - and _, other than human and unknown")
		}
		if !g.isEngine(name) {
			return hint.Errorf("the reviewer %q is not known", name).
				Next("Name claude or codex, or set it up: git config twoengines.engine.%s.command '<command>'", name)
		}
	}
	return nil
}

// refuseUseless stops a review that could not count before it is paid for.
func (p panel) refuseUseless(rules policy.Review) error {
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
