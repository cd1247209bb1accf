package history

import (
	"slices"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
)

// shortBranch is how many commits are cheaper to read one by one than to have
// another git process list.
const shortBranch = 24

// Range returns what commit brings to tip.
func (h *History) Range(tip, commit string) verdict.Range {
	return remember(h, h.ranges, pair{tip, commit}, func() (verdict.Range, error) {
		commits, cut, err := h.between(tip, commit)
		h.ahead = commits[min(len(commits), 1):]
		r := verdict.Range{Commits: commits, Bases: boundary(commits), Cut: cut}
		switch {
		case slices.Contains(r.Bases, tip) || tip == commit:
			r.Bases = []string{tip}
		case len(r.Bases) > 1:
			r.Bases, err = h.repo.MergeBases(h.ctx, tip, commit)
		}
		return r, err
	})
}

// between lists what commit has and tip lacks, by the cheapest way that is sure.
func (h *History) between(tip, commit string) (commits []verdict.Commit, cut bool, err error) {
	if commits, ok := h.graph.between(tip, commit); ok {
		return commits, false, nil
	}
	if commits, ok := straightLine(h, tip, commit); ok {
		return commits, false, nil
	}
	if commits, err = h.repo.Commits(h.ctx, git.Between(commit, tip)...); err != nil {
		return nil, false, err
	}
	for _, c := range commits {
		if len(c.Parents) > 0 { // git hides the parents at the edge of a shallow clone
			h.commits[c.ID] = c
		}
	}
	return commits, slices.ContainsFunc(commits, h.AtEdge), nil
}

// straightLine follows single parents from commit down to tip, the usual shape of a branch.
func straightLine(h *History, tip, commit string) (commits []verdict.Commit, ok bool) {
	for id := commit; id != tip; {
		if h.repo.Shallow || len(commits) == shortBranch {
			return nil, false
		}
		c := h.Commit(id)
		if len(c.Parents) != 1 {
			return nil, false
		}
		commits, id = append(commits, c), c.Parents[0]
	}
	return commits, true
}

// boundary lists the parents that lie outside the commits.
func boundary(commits []verdict.Commit) []string {
	seen := make(map[string]bool, len(commits))
	for _, c := range commits {
		seen[c.ID] = true
	}
	var outside []string
	for _, c := range commits {
		for _, parent := range c.Parents {
			if !seen[parent] {
				seen[parent] = true
				outside = append(outside, parent)
			}
		}
	}
	return outside
}

// AtEdge reports whether a shallow clone lacks the parents of a commit that git listed.
func (h *History) AtEdge(listed verdict.Commit) bool {
	return h.repo.Shallow && len(listed.Parents) < len(h.Commit(listed.ID).Parents)
}

// IsAncestor reports whether descendant contains ancestor. Records name commits
// that this clone may never have had; those are nobody's relatives.
func (h *History) IsAncestor(ancestor, descendant string) bool {
	if contains, sure := h.graph.contains(descendant, ancestor); sure {
		return contains
	}
	return remember(h, h.ancestors, pair{ancestor, descendant}, func() (bool, error) {
		found, err := h.repo.Lookup(ancestor, descendant)
		if err != nil || found[0].Kind != "commit" || found[1].Kind != "commit" {
			return false, err
		}
		if _, ok := straightLine(h, ancestor, descendant); ok {
			return true, nil
		}
		return h.repo.IsAncestor(h.ctx, ancestor, descendant)
	})
}
