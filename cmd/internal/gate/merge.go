package gate

import (
	"context"
	"fmt"

	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Merge checks the commit, then fast-forwards the target to exactly that commit.
func (g *Gate) Merge(ctx context.Context) (report.Merge, error) {
	d, err := g.Check(ctx)
	if err != nil {
		return report.Merge{}, err
	}
	return g.land(ctx, d)
}

func (g *Gate) land(ctx context.Context, d verdict.Decision) (report.Merge, error) {
	branch, from := g.Target.Branch, g.Target.Local
	m := report.Merge{Decision: d, Branch: branch, From: from}
	// A branch that moved away from the remote's could never be pushed.
	for _, side := range []struct{ name, tip string }{{g.Target.Remote + "/" + branch, g.Target.Tracking}, {branch, from}} {
		if side.tip != "" && !g.History.IsAncestor(side.tip, d.Commit) && !g.History.IsAncestor(d.Commit, side.tip) {
			m.Decision.Refuse(&verdict.Problem{
				Code: verdict.BadRange, What: fmt.Sprintf("%s has commits that %s lacks, so this is no fast-forward", side.name, record.Short(d.Commit)),
				Next: fmt.Sprintf("on the branch: git rebase %s && git twoengines run", display.ShellWord(side.name)),
			})
			break
		}
	}
	contained := from != "" && !g.History.IsAncestor(from, d.Commit) || from == d.Commit
	if err := g.History.Err(); err != nil || !m.Decision.Mergeable {
		return m, err
	}
	if contained {
		m.Merged = true
		return m, nil
	}
	if g.ref != "" {
		now, err := g.Repo.ResolveCommit(g.ref)
		if err != nil {
			return m, err
		}
		if now != d.Commit {
			m.Decision.Refuse(&verdict.Problem{
				Code: verdict.BadRange, What: fmt.Sprintf("%s moved to %s during the check", g.ref, record.Short(now)),
				Next: "gate the new commit with git twoengines run, then merge again",
			})
			return m, nil
		}
	}
	if err := g.Repo.FastForward(ctx, branch, d.Commit, from); err != nil {
		return m, fmt.Errorf("fast-forward %s: %w", branch, err)
	}
	m.Merged, m.Moved = true, true
	return m, nil
}
