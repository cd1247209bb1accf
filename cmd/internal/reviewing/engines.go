package reviewing

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/review"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// The sizes of a context window that make sense, in tokens.
const minWindow, maxWindow = 8000, 1_000_000_000

// member is a reviewer and its settings.
type member struct {
	review.Reviewer
	config engine.Config
}

func partyOf(config engine.Config) verdict.Party {
	return verdict.Party{Engine: config.Name, Maker: config.Maker("")}
}

// builderParties gives each builder the maker of its model.
func builderParties(g *gate.Gate, builders []string) []verdict.Party {
	parties := make([]verdict.Party, len(builders))
	for i, name := range builders {
		parties[i] = verdict.Party{Engine: name, Maker: settings.EngineConfig(g.Repo().Config, name).BuilderMaker()}
	}
	return parties
}

// setUp makes the chosen engines ready. One that cannot run here is replaced, if the user named a fallback.
func (s *reviewerSet) setUp(g *gate.Gate) error {
	if s.opts.Model != "" && len(s.engines) > 1 && engine.IsBuiltIn(s.engines[0]) && engine.IsBuiltIn(s.engines[1]) {
		return hint.Errorf("one --model (REVIEW_MODEL) cannot suit both engines").
			Next("Set each: git config twoengines.engine.<name>.model <model>")
	}
	var members []member
	var failures []error
	for _, name := range s.engines {
		config, err := engineConfig(g, name, s.opts)
		if err != nil {
			return err
		}
		m, err := s.newMember(config)
		members, failures = append(members, m), append(failures, err)
	}
	s.setMembers(members)
	for _, failure := range failures {
		if err := s.replace(g, failure); err != nil {
			return err
		}
	}
	return nil
}

func (s *reviewerSet) newMember(config engine.Config) (member, error) {
	reviewer, err := newReviewer(config)
	reviewer.Wrote = !partyOf(config).IndependentOfAll(s.authors)
	return member{reviewer, config}, err
}

func newReviewer(config engine.Config) (review.Reviewer, error) {
	e, err := engine.New(config)
	return review.Reviewer{Name: config.Name, Engine: e, PromptBytes: config.PromptBytes()}, err
}

// setMembers brings what is said of the reviewers in line with members.
func (s *reviewerSet) setMembers(members []member) {
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.Name, b.Name) })
	s.members, s.engines, s.reviewers, s.sandbox = members, nil, nil, ""
	for _, m := range members {
		s.engines, s.reviewers = append(s.engines, m.Name), append(s.reviewers, m.Reviewer)
		if m.config.Sandbox != "" && m.config.Sandbox != "read-only" && s.sandbox != "danger-full-access" {
			s.sandbox = m.config.Sandbox
		}
	}
	s.learnMakers(nil)
}

// learnMakers goes by the models that the engines reported, and else by their settings.
func (s *reviewerSet) learnMakers(spent []record.Usage) {
	reported := map[string]string{}
	for _, usage := range spent {
		reported[usage.Engine] = usage.Model
	}
	s.makers = record.Makers{}
	for _, m := range s.members {
		s.makers[m.Name] = m.config.Maker(reported[m.Name])
	}
}

// details is the part of a review's record that says who wrote and who reviewed.
func (s *reviewerSet) details() record.Review {
	details := record.Review{
		Engines: s.engines, Builders: s.builders, Makers: s.makers, FallbackFrom: s.failed, Sandbox: s.sandbox,
		BuilderMakers: record.Makers{},
	}
	for _, builder := range s.authors {
		if builder.Engine != record.Human && builder.Engine != record.UnknownBuilder {
			details.BuilderMakers[builder.Engine] = builder.Maker
		}
	}
	return details
}

// engineConfig joins the options with the user's settings for one engine.
func engineConfig(g *gate.Gate, name string, opts Options) (engine.Config, error) {
	setting := func(given, key string) string {
		return strings.TrimSpace(settings.Get(g.Repo().Config, cmp.Or(given, settings.Engine(g.Repo().Config, name, key)), key))
	}
	config := settings.EngineConfig(g.Repo().Config, name)
	config.Model, config.Effort = setting(opts.Model, "model"), setting(opts.Effort, "effort")
	if opts.readOnly {
		config.Sandbox = ""
	}
	var err error
	window := settings.Engine(g.Repo().Config, name, "window")
	if window != "" {
		config.Window, err = strconv.Atoi(strings.TrimSpace(window))
		if err != nil || config.Window < minWindow || config.Window > maxWindow {
			return config, hint.Errorf("the window of %s is %q", name, window).
				Next("Give a number of tokens, at least %d: git config twoengines.engine.%s.window 32000", minWindow, name)
		}
	}
	if config.BudgetUSD, err = settings.ParseBudget(setting(opts.Budget, "budget")); err != nil {
		return config, err
	}
	timeout := setting(opts.Timeout, "timeout")
	if timeout != "" {
		if config.Timeout, err = time.ParseDuration(timeout); err != nil {
			config.Timeout, err = time.ParseDuration(timeout + "s")
		}
		if err != nil || config.Timeout <= 0 {
			return config, fmt.Errorf("the review timeout is %q; give seconds, or a time such as 20m", timeout)
		}
	}
	return config, nil
}
