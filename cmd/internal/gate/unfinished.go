package gate

import (
	"context"
	"slices"

	"example.com/git-twoengines/cmd/internal/workspace"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/hint"
)

// RefuseUnfinished is for a command that takes HEAD for the user's work and leaves the work tree out.
// Its yes would mislead if that work is still in a rebase, or was never committed.
func RefuseUnfinished(ctx context.Context, g *Gate) error {
	if g.repo.Root == "" {
		return nil
	}
	if g.repo.InRebase() {
		return hint.Errorf("a rebase is not finished").
			Next("%s", advice.FinishRebase)
	}
	in, err := g.repo.Inspect(ctx)
	if err != nil {
		return err
	}
	dirt := slices.DeleteFunc(in.Dirt, func(d git.Dirt) bool { return d.Kind != git.Modified && d.Kind != git.Untracked })
	if len(dirt) == 0 {
		return nil
	}
	c, err := g.Case()
	if err != nil {
		return err
	}
	if c.Landed() {
		return hint.Errorf("there is no new commit, and your changes are not committed (%s)", workspace.DescribeDirt(dirt)).
			Next("Commit them, then run this again")
	}
	g.console.Notef("warning: what is not committed is left out (%s)", workspace.DescribeDirt(dirt))
	return nil
}
