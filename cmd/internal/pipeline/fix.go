package pipeline

import (
	"context"
	"errors"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/workspace"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/policy"
)

// ErrFixed means that fix commands changed files, which the user must commit.
var ErrFixed = errors.New("the fix commands changed files")

// runFixes runs the checks' fix commands in the user's work tree, one after another.
func (s site) runFixes(ctx context.Context, checks []policy.Check) error {
	for _, check := range checks {
		if check.Fix == "" {
			continue
		}
		if err := s.runHelper(ctx, "the fix of "+check.Name, check.Fix, check.Timeout); err != nil {
			return err
		}
	}
	return nil
}

// fixCommit runs the fix commands on a clean work tree, so that git diff shows just their work.
func fixCommit(ctx context.Context, g *gate.Gate, c *verdict.Case) error {
	if !g.CheckedOut() {
		return hint.Errorf("--fix rewrites your files, so it needs the commit checked out").
			Next("Run it without --isolated or another rev")
	}
	_, problem := workspace.Inspect(ctx, g.Repo())
	if problem != nil {
		return problem
	}
	s, err := newSite(ctx, g, c, g.Repo().Root)
	if err != nil {
		return err
	}
	if err := s.runFixes(ctx, c.Checks()); err != nil {
		return err
	}
	after, err := g.Repo().Inspect(ctx)
	if err == nil && len(after.Dirt) > 0 {
		err = hint.Errorf("%w (%s)", ErrFixed, workspace.DescribeDirt(after.Dirt)).
			Next("Look at git diff, commit, and run again")
	}
	return err
}
