package audit

import (
	"context"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// OpenLanded is Open, but with no range it takes what has landed since the
// commit that brought the policy. That commit needed no evidence itself.
func OpenLanded(ctx context.Context, ui *console.Console, into string, revs []string) (*Range, error) {
	return openWithDefault(ctx, ui, into, revs, func(s *Range) error { return s.selectSinceAdoption(ctx) })
}

func (s *Range) selectSinceAdoption(ctx context.Context) error {
	target := s.gate.Target()
	s.sinceAdoption = true
	if s.gate.Repo().Shallow {
		return hint.Errorf("this clone is shallow, so it cannot show when the policy landed").Next(unshallow)
	}
	// The oldest, so that removing the policy and adding it again hides nothing.
	adoption, err := s.gate.Repo().FirstToTouch(ctx, target.Tip(), policy.FileName)
	if err != nil {
		return err
	}
	if adoption == "" {
		return hint.Errorf("%s has never had a %s, so nothing says when you began to use the gate",
			target.Branch, policy.FileName).
			Next("Name a range: git twoengines audit <the last commit from before>..%s", target.Name())
	}
	s.name = record.Short(adoption) + ".." + target.Name()
	s.selection = git.Selection{Heads: []string{target.Tip()}, Not: []string{adoption}}
	return nil
}

const unshallow = "Run git fetch --unshallow; in CI, check out the full history (fetch-depth: 0, GIT_DEPTH: 0)"

// OpenTarget is Open, but with no range it takes the target's whole history.
func OpenTarget(ctx context.Context, ui *console.Console, into string, revs []string) (*Range, error) {
	return openWithDefault(ctx, ui, into, revs, func(s *Range) error {
		target := s.gate.Target()
		s.name, s.selection = target.Name(), git.Selection{Heads: []string{target.Tip()}}
		return nil
	})
}

// openWithDefault is Open, but with no range choose takes one from the target.
func openWithDefault(ctx context.Context, ui *console.Console, into string, revs []string, choose func(*Range) error) (*Range, error) {
	if len(revs) > 0 {
		return Open(ctx, ui, into, revs)
	}
	g, err := gate.Open(ctx, ui, gate.Request{Into: into, Isolated: true, AnyHead: true})
	if err != nil {
		return nil, err
	}
	s := &Range{gate: g}
	if g.Target().Tip() == "" {
		err = s.noTarget()
	} else {
		err = choose(s)
	}
	if err != nil {
		g.Close()
		return nil, err
	}
	return s, nil
}
