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
	"example.com/git-twoengines/runner/review"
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
	opts  Options
	rules policy.Review

	builders []string
	authors  []verdict.Party // the builders, with their makers
	engines  []string
	failed   []string // the engines that a fallback took over from

	// These are filled by setUp.
	members   []member
	reviewers []review.Reviewer
	makers    record.Makers
	sandbox   string // the loosest among them; "" for read-only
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

	s := reviewerSet{opts: opts, rules: rules, builders: builders, authors: builderParties(g, builders)}
	candidates := candidateEngines(g, rules, preferred)
	if len(named) == 0 && !dual {
		i := slices.IndexFunc(candidates, func(name string) bool { return s.party(g, name).IndependentOfAll(s.authors) })
		if i >= 0 {
			named = []string{candidates[i]}
		}
		dual = i < 0 // each may have written some of it, so each reviews the other
	}
	if dual {
		named = s.fillPair(g, named, candidates)
	}
	s.engines = settings.Set(named)
	if len(named) > 2 || len(s.engines) < len(named) {
		return s, errors.New("name one reviewer, or two different ones")
	}
	return s, validateEngines(g, s.engines)
}

// party is the engine as it would review.
func (s *reviewerSet) party(g *gate.Gate, name string) verdict.Party {
	config, _ := engineConfig(g, name, s.opts) // setUp reports a bad number
	return partyOf(config)
}

// fillPair adds candidates until there are two reviewers, by different makers if it can.
func (s *reviewerSet) fillPair(g *gate.Gate, named, candidates []string) []string {
	for _, anyMaker := range []bool{false, true} {
		for _, name := range candidates {
			if len(named) > 1 || slices.Contains(named, name) {
				continue
			}
			if len(named) == 0 || anyMaker || s.party(g, name).IndependentOf(s.party(g, named[0])) {
				named = append(named, name)
			}
		}
	}
	return named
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
func (s *reviewerSet) refuseUseless(g *gate.Gate) error {
	var counting []verdict.Party
	for _, name := range s.engines {
		if len(s.rules.Engines) == 0 || slices.Contains(s.rules.Engines, name) {
			counting = append(counting, s.party(g, name))
		}
	}
	if len(counting) == 0 {
		return hint.Errorf("the policy takes reviews only from %s", strings.Join(s.rules.Engines, ", ")).
			Next("Name one of them with --reviewer")
	}
	// A review that counts for one builder's work can be joined by another review later.
	var unreviewed []verdict.Party
	for _, builder := range s.authors {
		_, lacking := verdict.Unreviewed(counting, []verdict.Party{builder})
		if lacking {
			unreviewed = append(unreviewed, builder)
		} else if builder.Engine != record.Human && builder.Engine != record.UnknownBuilder {
			return nil
		}
	}
	if len(unreviewed) == 0 {
		return nil
	}
	return dependentError(counting[0], unreviewed[0])
}

func dependentError(reviewer, builder verdict.Party) error {
	cause := hint.Errorf("%s cannot be the reviewer: %s", reviewer.Engine, verdict.WhyDependent(reviewer, builder))
	switch {
	case reviewer.Engine == builder.Engine:
		cause = hint.Errorf("%s wrote this, so it cannot be the reviewer", reviewer.Engine)
	case reviewer.Maker == record.UnknownMaker:
		return cause.Next("Name a model in full: git config twoengines.engine.%s.model <model>\n"+
			"If its name does not tell the maker: git config twoengines.engine.%[1]s.maker <maker>", reviewer.Engine)
	case builder.Maker == record.UnknownMaker:
		return cause.Next("Have two engines review, with --dual, or name that model: "+
			"git config twoengines.engine.%s.builder-model <model>", builder.Engine)
	}
	return cause.Next("Name another engine with --reviewer, or leave that out")
}
