package git

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
)

// longestStretch is how many commits a Listing sorts at once, before it leaves the rest to git.
const longestStretch = 2000

// Listing streams the commits of a selection as git rev-list --topo-order does: children before parents.
//
// Without a commit-graph, git reads the whole history before it prints one commit in that order.
// So a Listing reads by date, which streams, and sorts each stretch that ends where history narrows
// to one commit. Dates may be wrong, but every commit not yet read is an ancestor of that one.
type Listing struct {
	input  *listing
	sorted bool // the input is in order already
	// restart replaces the input with git's own order from the given commits on.
	restart func(heads []string) (*listing, error)

	heads []string // of the next stretch
	ready []Listed
}

// List starts a listing. Call Close when done.
func (r *Repo) List(ctx context.Context, s Selection) (_ *Listing, err error) {
	l := &Listing{heads: s.Heads, restart: func(heads []string) (*listing, error) {
		return r.startListing(ctx, Selection{Heads: heads, Not: s.Not}, "--topo-order")
	}}
	l.sorted = len(s.Not) > 0 // git reads all of such a range first, in any order
	if l.sorted {
		l.input, err = l.restart(s.Heads)
	} else {
		l.input, err = r.startListing(ctx, s)
	}
	return l, err
}

// Next returns up to n more commits; fewer means that the listing is complete.
func (l *Listing) Next(n int) ([]Listed, error) {
	for len(l.ready) < n {
		err := l.readStretch()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	n = min(n, len(l.ready))
	commits := l.ready[:n:n]
	l.ready = l.ready[n:]
	return commits, nil
}

func (l *Listing) readStretch() error {
	if l.sorted {
		commit, err := l.input.next()
		if err == nil {
			l.ready = append(l.ready, commit)
		}
		return err
	}
	var stretch []Listed
	read, unread := map[string]bool{}, map[string]bool{}
	for _, head := range l.heads {
		unread[head] = true
	}
	// A root may be an ancestor of the one unread commit, and must then come after it.
	hasRoot := false
	for len(stretch) < longestStretch {
		commit, err := l.input.next()
		if err != nil {
			l.ready, l.sorted = append(l.ready, childrenFirst(stretch)...), true
			return err
		}
		stretch = append(stretch, commit)
		read[commit.ID], hasRoot = true, hasRoot || len(commit.Parents) == 0
		delete(unread, commit.ID)
		for _, parent := range commit.Parents {
			if !read[parent] {
				unread[parent] = true
			}
		}
		if len(unread) == 1 && !hasRoot {
			l.ready, l.heads = append(l.ready, childrenFirst(stretch)...), slices.Collect(maps.Keys(unread))
			return nil
		}
	}
	rest, err := l.restart(l.heads)
	if err == nil {
		l.input.close()
		l.input, l.sorted = rest, true
	}
	return err
}

// childrenFirst sorts as git does: it follows one line of history as far as it can, last parent first.
func childrenFirst(commits []Listed) []Listed {
	if len(commits) < 2 {
		return commits
	}
	byID, children := map[string]Listed{}, map[string]int{}
	for _, commit := range commits {
		byID[commit.ID] = commit
		for _, parent := range commit.Parents {
			children[parent]++
		}
	}
	var stack []Listed
	for _, commit := range slices.Backward(commits) {
		if children[commit.ID] == 0 {
			stack = append(stack, commit)
		}
	}
	sorted := make([]Listed, 0, len(commits))
	for len(stack) > 0 {
		commit := stack[len(stack)-1]
		stack, sorted = stack[:len(stack)-1], append(sorted, commit)
		for _, id := range commit.Parents {
			children[id]--
			parent, inStretch := byID[id]
			if inStretch && children[id] == 0 {
				stack = append(stack, parent)
			}
		}
	}
	return sorted
}

// Close ends git, whether or not the listing was read to its end.
func (l *Listing) Close() { l.input.close() }
