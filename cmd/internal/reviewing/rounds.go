package reviewing

import (
	"context"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/verdict"
)

// remember gathers what the branch's earlier rounds left standing.
func remember(ctx context.Context, g *gate.Gate, c *verdict.Case) (verdict.Memory, error) {
	former, err := g.PreviousTips(ctx)
	if err != nil {
		return verdict.Memory{}, err
	}
	memory := c.Remember(former)
	return memory, g.History().Err()
}

// abandoned spots a waived finding on work that the branch has dropped.
// Restating it would publish words about that work. A read that fails counts
// as dropped, which at worst asks the person for the waiver again.
func abandoned(ctx context.Context, g *gate.Gate, c *verdict.Case, f verdict.Standing) bool {
	if f.Open() || f.Pinned || slices.ContainsFunc(c.Commits, func(commit verdict.Commit) bool { return commit.ID == f.Commit }) {
		return false
	}
	rewritten := slices.Contains(g.History().Changed(f.Commit, c.Commit), f.File)
	if rewritten && !slices.Contains(g.History().Changed(c.MergeBase(), c.Commit), f.File) {
		return true
	}
	// After a reset the branch may hold a squash of that work, or other work altogether.
	if reset, err := g.Repo().ResetSince(ctx, g.Ref(), f.Commit); err == nil && !reset {
		return false
	}
	before, then, now := linesOf(g, c.MergeBase(), f.File), linesOf(g, f.Commit, f.File), linesOf(g, c.Commit, f.File)
	added, kept := 0, 0
	for line := range then {
		if !before[line] {
			if added++; now[line] {
				kept++
			}
		}
	}
	return 2*kept <= added
}

func linesOf(g *gate.Gate, commit, file string) map[string]bool {
	lines := map[string]bool{}
	if commit == "" {
		return lines
	}
	data, _, _ := g.Repo().ReadFile(commit, file)
	for line := range strings.Lines(string(data)) {
		lines[strings.TrimSpace(line)] = true
	}
	return lines
}
