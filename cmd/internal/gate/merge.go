package gate

import (
	"context"
	"fmt"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/display"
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
	// A branch that moved away from the remote's could never be pushed.
	for _, side := range []struct{ name, tip string }{{g.target.Remote + "/" + branch, g.target.Tracking}, {branch, from}} {
		if side.tip != "" && !g.history.IsAncestor(side.tip, d.Commit) && !g.history.IsAncestor(d.Commit, side.tip) {
			m.Decision.Refuse(&verdict.Problem{
				Code: verdict.BadRange, What: fmt.Sprintf("%s has commits that %s lacks, so this is no fast-forward", side.name, record.Short(d.Commit)),
				Next: advice.Textf("on the branch: git rebase %s && git twoengines run", display.ShellWord(side.name)),
			})
			break
		}
	}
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
