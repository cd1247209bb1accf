package server

import (
	"slices"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// landsInSteps reports whether the push is several landings, each of which
// would be taken if it were pushed in turn. Each is judged by the rules of the
// one before it, as it was when it was gated.
func landsInSteps(h verdict.History, q verdict.Question) bool {
	commits := h.Range(q.Tip, q.Commit).Commits
	position := map[string]int{q.Tip: len(commits)} // children first
	for i, commit := range commits {
		position[commit.ID] = i
	}
	// Landings do not overlap, so those of a good push add up to its length. The budget of commits
	// to judge leaves room for wrong guesses, and keeps a refusal from trying every pair.
	budget := 4*len(commits) + 1000
	reached := map[string]bool{}

	var leadsToTip func(commit string) bool
	leadsToTip = func(commit string) bool {
		reached[commit] = true
		for _, start := range starts(h.Notes(commit)[commit], position, q.Tip) {
			length := position[start] - position[commit]
			wholePush := start == q.Tip && commit == q.Commit // refused already
			if reached[start] || length <= 0 || length > budget || wholePush {
				continue
			}
			budget -= length
			if mayLand(h, q, start, commit) && (start == q.Tip || leadsToTip(start)) {
				return true
			}
		}
		return false
	}
	return leadsToTip(q.Commit)
}

func mayLand(h verdict.History, q verdict.Question, tip, commit string) bool {
	if tip != "" && !h.IsAncestor(tip, commit) {
		return false
	}
	q.Commit, q.Tip, q.Local = commit, tip, tip
	d, err := verdict.Decide(h, q)
	return err == nil && d.Mergeable
}

// starts lists where a commit's evidence says it starts from: commits that the push brings, or
// else the tip. The tips that it was made for come first, nearest first, and then its reviews' bases.
func starts(note record.Note, position map[string]int, tip string) []string {
	var tips, bases []string
	inPush := func(commit string) string {
		if _, brought := position[commit]; brought {
			return commit
		}
		return tip
	}
	for _, r := range note.Records {
		tips = append(tips, inPush(r.Tip))
		if r.Kind == record.KindReview {
			bases = append(bases, inPush(r.Base))
		}
	}
	nearestFirst := func(commits []string) []string {
		slices.SortFunc(commits, func(a, b string) int { return position[a] - position[b] })
		return slices.Compact(commits)
	}
	bases = slices.DeleteFunc(bases, func(base string) bool { return slices.Contains(tips, base) })
	return append(nearestFirst(tips), nearestFirst(bases)...)
}
