package gate

import (
	"context"
	"fmt"
	"slices"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/record"
)

// Merge is a fast-forward that was asked for.
type Merge struct {
	Decision verdict.Decision `json:"decision"`
	Merged   bool             `json:"merged"`
	Branch   string           `json:"branch"`
	From     string           `json:"from"` // empty if the merge created the branch
	Moved    bool             `json:"moved"`
}

// Merge checks the commit, then fast-forwards the target to exactly that commit.
func (g *Gate) Merge(ctx context.Context) (Merge, error) {
	d, err := g.Check(ctx)
	if err != nil {
		return Merge{}, err
	}
	return g.FastForward(ctx, d)
}

// FastForward moves the target to the commit, if the decision allows it.
func (g *Gate) FastForward(ctx context.Context, d verdict.Decision) (Merge, error) {
	branch, from := g.target.Branch, g.target.Local
	m := Merge{Decision: d, Branch: branch, From: from}
	m.Decision.RequireFastForward()
	contained := from != "" && !g.history.IsAncestor(from, d.Commit) || from == d.Commit
	if err := g.history.Err(); err != nil || !m.Decision.Mergeable {
		return m, err
	}
	if contained {
		m.Merged = true
		return m, nil
	}
	if g.ref != "" {
		now, err := g.repo.ResolveCommit(g.ref)
		if err != nil {
			return m, err
		}
		if now != d.Commit {
			m.Decision.Refuse(&verdict.Problem{
				Code: verdict.BadRange, What: fmt.Sprintf("%s moved to %s during the check", g.ref, record.Short(now)),
				Next: advice.Textf("gate the new commit with git twoengines run, then merge again"),
			})
			return m, nil
		}
	}
	if err := g.repo.FastForward(ctx, branch, d.Commit, from); err != nil {
		return m, fmt.Errorf("fast-forward %s: %w", branch, err)
	}
	m.Merged, m.Moved = true, true
	return m, nil
}

// NoFastForward says why the target cannot be fast-forwarded to the commit, or returns nil.
// The remote's copy counts too: a branch that moved away from it could never be pushed.
func NoFastForward(g *Gate) *verdict.Problem {
	bases := g.history.Range(g.question.Tip, g.Commit()).Bases
	apart := func(a, b string) bool {
		known := b == g.Commit() && slices.Contains(bases, a)
		return a != "" && b != "" && !known && !g.history.IsAncestor(a, b) && !g.history.IsAncestor(b, a)
	}
	target, name := g.target, g.target.Branch
	switch {
	case apart(target.Tracking, g.Commit()):
		name = target.Remote + "/" + name
	case !apart(target.Local, g.Commit()):
		return nil
	case apart(target.Local, target.Tracking):
		return Diverged(g)
	}
	what := fmt.Sprintf("%s has commits that %s lacks, so this is no fast-forward", name, record.Short(g.Commit()))
	return &verdict.Problem{Code: verdict.BadRange, What: what, Next: advice.Land.On(g.question.Subject)}
}

// Diverged is the problem of a local target and a remote one that each have commits of their own.
func Diverged(g *Gate) *verdict.Problem {
	what := fmt.Sprintf("%s and %s/%[1]s have diverged, so this is no fast-forward of both", g.target.Branch, g.target.Remote)
	subject := g.question.Subject
	subject.Rev = g.target.Branch
	return &verdict.Problem{Code: verdict.BadRange, What: what, Next: advice.LandTarget.On(subject)}
}
