package history

import (
	"slices"

	"example.com/git-twoengines/verdict"
)

// graph is the part of a listing that has been read, children before parents.
// That order lets it answer questions of ancestry without git, wherever the
// answer does not depend on commits outside the listing. A nil graph knows nothing.
type graph struct {
	commits []verdict.Commit
	at      map[string]int
	last    *page
	shallow bool
}

func (g *graph) position(id string) (int, bool) {
	if g == nil {
		return 0, false
	}
	at, ok := g.at[id]
	return at, ok
}

// has reads on until the graph has a commit at position i, or the listing ends.
// Whoever walks the pages reports a listing that failed.
func (g *graph) has(i int) bool {
	for i >= len(g.commits) && g.last.next() != nil {
		g.last = g.last.next()
		for _, listed := range g.last.commits {
			g.at[listed.ID] = len(g.commits)
			g.commits = append(g.commits, listed.Commit)
		}
	}
	return i < len(g.commits)
}

// between lists what commit has and tip lacks, if it can be sure of that.
func (g *graph) between(tip, commit string) (commits []verdict.Commit, sure bool) {
	start, ok := g.position(commit)
	if !ok {
		return nil, false
	}
	if c := g.commits[start]; len(c.Parents) == 1 && c.Parents[0] == tip {
		return g.commits[start : start+1 : start+1], true
	}
	if at, ok := g.at[tip]; ok {
		start = min(start, at)
	}
	// The commits still to visit that each side reaches; ours holds none of theirs.
	ours, theirs := map[string]bool{commit: true}, map[string]bool{tip: true}
	delete(ours, tip)
	for i := start; len(ours) > 0 && g.has(i); i++ {
		switch c := g.commits[i]; {
		case theirs[c.ID]:
			delete(theirs, c.ID)
			for _, parent := range c.Parents {
				theirs[parent] = true
				delete(ours, parent)
			}
		case !ours[c.ID]:
		// A root may be the edge of a shallow clone, or lie under a tip that is not listed.
		case len(c.Parents) == 0 && (g.shallow || tip != ""):
			return nil, false
		default:
			delete(ours, c.ID)
			commits = append(commits, c)
			for _, parent := range c.Parents {
				if !theirs[parent] {
					ours[parent] = true
				}
			}
		}
	}
	return commits, len(ours) == 0
}

// contains reports whether descendant is or contains ancestor, if it can be sure of that.
func (g *graph) contains(descendant, ancestor string) (contains, sure bool) {
	start, ok := g.position(descendant)
	if !ok {
		return false, false
	}
	if slices.Contains(g.commits[start].Parents, ancestor) {
		return true, true
	}
	if at, ok := g.at[ancestor]; ok && at < start {
		return false, true
	}
	reached := map[string]bool{descendant: true}
	for i := start; !reached[ancestor] && len(reached) > 0; i++ {
		if !g.has(i) {
			return false, false
		}
		if c := g.commits[i]; c.ID == ancestor {
			return false, true
		} else if reached[c.ID] {
			delete(reached, c.ID)
			for _, parent := range c.Parents {
				reached[parent] = true
			}
		}
	}
	return reached[ancestor], true
}
