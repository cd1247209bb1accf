package reviewing

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/review"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// askWithFallback is ask, and asks again each time that another engine can take over from one that failed.
func askWithFallback(ctx context.Context, g *gate.Gate, q *reviewRequest, dir string) (review.Result, time.Duration, error) {
	var lost []record.Usage
	var total time.Duration
	for {
		if len(fallbacks(g)) > 0 {
			q.makePartners(ctx)
		}
		result, took, err := ask(ctx, g, *q, dir)
		total += took
		// A blocking finding is a verdict, though the review did not finish.
		if err != nil && len(result.Findings) == 0 && ctx.Err() == nil {
			err = q.replace(g, err)
			if err == nil {
				stays := func(u record.Usage) bool { return slices.Contains(q.engines, u.Engine) }
				lost = append(lost, slices.DeleteFunc(result.Usage, stays)...)
				continue
			}
		}
		result.Usage = append(result.Usage, lost...)
		q.learnMakers(result.Usage)
		return result, total, err
	}
}

// replace puts the next engine of twoengines.fallback in the place of the one that gave
// cause. If none can take over, it returns cause with the ways on.
func (s *reviewerSet) replace(g *gate.Gate, cause error) error {
	failure, canReplace := errors.AsType[*engine.UnavailableError](cause)
	if !canReplace {
		return cause
	}
	staying := slices.DeleteFunc(slices.Clone(s.members), func(m member) bool { return m.Name == failure.Engine })
	var passed []string
	for _, name := range fallbacks(g) {
		if slices.Contains(s.engines, name) || slices.Contains(s.failed, name) {
			continue
		}
		next, err := s.standIn(g, name, staying)
		if err != nil {
			passed = append(passed, "\nThe fallback "+name+" cannot take over: "+err.Error())
			continue
		}
		g.Console().Notef("review: %s", failure)
		g.Console().Notef("review: %s takes over from %s", name, failure.Engine)
		s.failed = append(s.failed, failure.Engine)
		s.setMembers(append(staying, next))
		return nil
	}
	return hint.For(cause).Next("%s%s", waysOn(cause), strings.Join(passed, ""))
}

// standIn sets up a fallback engine, unless it may have written the work or its review would not count.
func (s *reviewerSet) standIn(g *gate.Gate, name string, staying []member) (member, error) {
	if err := validateEngines(g, []string{name}); err != nil {
		return member{}, err
	}
	if len(s.rules.Engines) > 0 && !slices.Contains(s.rules.Engines, name) {
		return member{}, errors.New("the policy takes no reviews from it")
	}
	config, err := engineConfig(g, name, s.opts)
	if err != nil {
		return member{}, err
	}
	config.Model = settings.Engine(g.Repo().Config, name, "model") // --model was meant for the engine that failed
	party := partyOf(config)
	secondMaker := len(staying) > 0 && party.IndependentOf(partyOf(staying[0].config))
	for _, builder := range s.authors {
		// Of two makers, at least one did not make an unknown builder.
		excused := secondMaker && builder.Maker == record.UnknownMaker && builder.Engine != name
		switch {
		case excused:
		case !party.IndependentOf(builder):
			return member{}, errors.New(verdict.WhyDependent(party, builder))
		case builder.Engine == record.UnknownBuilder && engine.IsBuiltIn(name):
			return member{}, errors.New("it may have written these commits (say who did, with --builder)")
		}
	}
	if len(staying) > 0 && s.rules.Dual && !secondMaker {
		return member{}, errors.New("the policy asks for two engines, and it has the same maker as " + staying[0].Name)
	}
	return s.newMember(config)
}

func waysOn(cause error) string {
	ways := "Name another engine with --reviewer, or list some that take over by themselves: " +
		"git config twoengines.fallback <names>\n" +
		"The engines are " + engine.Listed() + ", and any command: " +
		"git config twoengines.engine.<name>.command '<shell command>'"
	_, isQuota := errors.AsType[*engine.QuotaError](cause)
	if isQuota {
		return "Try again when the quota has reset. A person can also go without: " +
			"git twoengines waive review --reason '<why>'\n" + ways
	}
	return ways
}

// partner is one of two reviewers. When the other is replaced the review starts
// again, so a partner finishes its calls and keeps their answers: they are paid for.
type partner struct {
	engine.Engine
	name    string
	review  context.Context // of the whole review, which outlasts each attempt
	replies sync.Map        // by prompt
}

func (p *partner) Ask(attempt context.Context, req engine.Request) (engine.Reply, error) {
	stored, _ := p.replies.Load(req.Prompt)
	reply, known := stored.(engine.Reply)
	if known {
		return reply, nil
	}
	ctx, cancel := context.WithCancelCause(p.review)
	defer cancel(nil)
	stop := context.AfterFunc(attempt, func() {
		failure, replaceable := errors.AsType[*engine.UnavailableError](context.Cause(attempt))
		if !replaceable || failure.Engine == p.name {
			cancel(context.Cause(attempt))
		}
	})
	defer stop()
	reply, err := p.Engine.Ask(ctx, req)
	if err == nil {
		p.replies.Store(req.Prompt, reply)
	}
	return reply, err
}

// makePartners wraps each of two reviewers, once.
func (s *reviewerSet) makePartners(ctx context.Context) {
	for i, m := range s.members {
		_, wrapped := m.Engine.(*partner)
		if len(s.members) > 1 && !wrapped {
			s.members[i].Engine = &partner{Engine: m.Engine, name: m.Name, review: ctx}
		}
	}
	s.setMembers(s.members)
}

func fallbacks(g *gate.Gate) []string {
	return settings.Names(g.Repo().Config.Get("twoengines.fallback"))
}
