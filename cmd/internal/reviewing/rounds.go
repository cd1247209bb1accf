package reviewing

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// Remember gathers the earlier rounds of the commit's work, and what they left standing.
// It tells the recorder of them, which masks what a new record quotes of content that has been dropped since.
func Remember(ctx context.Context, g *gate.Gate, c *verdict.Case) (verdict.Memory, error) {
	previous, err := gate.PreviousTips(ctx, g)
	if err != nil {
		return verdict.Memory{}, err
	}
	var reflogErr, searchErr error
	sinceReset := sync.OnceValue(func() (commits []string) {
		commits, reflogErr = g.Repo().TipsSinceReset(ctx, g.Ref())
		return commits
	})
	clues := verdict.Clues{
		PreviousTips: previous,
		ResetSince:   func(commit string) bool { return !slices.Contains(sinceReset(), commit) },
		Adds:         func(f record.Finding) bool { return hasLine(g, c.Commit, f) && !hasLine(g, c.MergeBase(), f) },
		BaseHas: func(lines []string) (found []string) {
			if c.MergeBase() != "" {
				found, searchErr = g.Repo().LinesIn(ctx, c.MergeBase(), lines)
			}
			return found
		},
	}
	if !c.Landed() {
		clues.AddedLines = g.History().AddedLines(c.MergeBase(), c.Commit, c.Policy.Review.Exclude.Matcher())
	}
	memory := verdict.Remember(c, clues)
	g.Recorder().After(memory.Quoted()...)
	return memory, errors.Join(reflogErr, searchErr, g.History().Err())
}

// hasLine reports whether a commit has the line that the finding points at. A model
// may name any path; one that cannot be read has no lines.
func hasLine(g *gate.Gate, commit string, f record.Finding) bool {
	if commit == "" || f.Anchor == "" {
		return false
	}
	data, _, _ := g.Repo().ReadFile(commit, f.File)
	for line := range strings.Lines(string(data)) {
		if verdict.Anchor([]byte(line), 1) == f.Anchor {
			return true
		}
	}
	return false
}

// earlierOf sorts findings for a prompt.
func earlierOf(findings []verdict.Standing) prompt.Earlier {
	var e prompt.Earlier
	for _, f := range findings {
		switch {
		case f.Waiver != nil:
			e.Waived = append(e.Waived, f.Finding)
		case f.Withdrawn:
			e.Withdrawn = append(e.Withdrawn, f.Finding)
		default:
			e.Open = append(e.Open, f.Finding)
		}
		if f.Reply != nil {
			e.Replies = append(e.Replies, *f.Reply.Reply)
		}
	}
	return e
}

func openKeys(findings []verdict.Standing) []string {
	var keys []string
	for _, f := range verdict.OpenOnly(findings) {
		keys = append(keys, f.Key)
	}
	return keys
}
