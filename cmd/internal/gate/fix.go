package gate

import (
	"context"
	"errors"

	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/policy"
)

// ErrFixed means that fix commands changed files, which the user must commit.
var ErrFixed = errors.New("the fix commands changed files")

// fix runs the checks' fix commands in the user's work tree, one after another.
func (g *Gate) fix(ctx context.Context, checks []policy.Check) error {
	for _, check := range checks {
		if check.Fix == "" {
			continue
		}
		if err := g.chore(ctx, "the fix of "+check.Name, check.Fix, g.Repo.Root, check.Timeout); err != nil {
			return err
		}
	}
	return nil
}

// fixCommit runs the fix commands on a clean work tree, so that git diff shows just their work.
func (g *Gate) fixCommit(ctx context.Context, checks []policy.Check) error {
	if !g.inPlace() {
		return hint.Errorf("--fix rewrites your files, so it needs the commit checked out").
			Next("Run it without --isolated or another rev")
	}
	if _, problem := inspect(ctx, g.Repo); problem != nil {
		return problem
	}
	if err := g.fix(ctx, checks); err != nil {
		return err
	}
	after, err := g.Repo.Inspect(ctx)
	if err == nil && len(after.Dirt) > 0 {
		err = hint.Errorf("%w (%s)", ErrFixed, describeDirt(after.Dirt)).
			Next("Look at git diff, commit, and run again")
	}
	return err
}
