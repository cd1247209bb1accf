package verdict

import (
	"slices"

	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/work"
)

// rewritten is the history as it was before a forge rewrote a branch. It knows the branch's commits
// only from their reviews, so every clone gives the same answer, whether or not it has those commits.
// It does not embed History: a method that passed such a commit on to git would fail.
type rewritten struct {
	now    History
	landed Commit // has the tree of the gated commit
	gated  string
	tip    string

	branch []Commit // the reviewed commits, children first
	byID   map[string]Commit
}

func newRewritten(h History, landed Commit, gated, tip string) *rewritten {
	w := &rewritten{now: h, landed: landed, gated: gated, tip: tip, byID: map[string]Commit{}}
	w.add(gated, landed.Tree, map[string]bool{})
	slices.Reverse(w.branch)
	return w
}

// add puts a commit on the branch, after the commits from which its reviews start.
func (w *rewritten) add(id, tree string, seen map[string]bool) {
	seen[id] = true
	commit := Commit{ID: id, Tree: tree}
	for _, review := range w.reviews(id) {
		base := review.Base
		if !seen[base] && base != "" && !w.now.IsAncestor(base, w.tip) && len(w.reviews(base)) > 0 {
			w.add(base, w.reviews(base)[0].Tree, seen)
		}
		if w.has(base) && !slices.Contains(commit.Parents, base) {
			commit.Parents = append(commit.Parents, base)
		}
	}
	if len(commit.Parents) == 0 {
		commit.Parents = []string{w.tip}
	}
	w.branch, w.byID[id] = append(w.branch, commit), commit
}

func (w *rewritten) reviews(id string) []record.Record {
	return only(w.now.Notes(id)[id].Records, func(r record.Record) bool { return r.Kind == record.KindReview && r.Tree != "" })
}

func (w *rewritten) has(id string) bool { return w.byID[id].ID != "" }

// content names a commit that git has for one of the branch: the landed commit has all its changes.
func (w *rewritten) content(id string) string {
	if w.has(id) {
		return w.landed.ID
	}
	return id
}

// rules does the same for the policy, which changes with the gated commit, as it did on the target.
func (w *rewritten) rules(id string) string {
	if w.has(id) && id != w.gated {
		return w.tip
	}
	return w.content(id)
}

func (w *rewritten) Commit(id string) Commit {
	if w.has(id) {
		return w.byID[id]
	}
	return w.now.Commit(id)
}

func (w *rewritten) Range(tip, commit string) Range {
	if tip == w.tip && commit == w.gated {
		return Range{Commits: w.branch, Bases: []string{tip}}
	}
	return w.now.Range(w.content(tip), w.content(commit))
}

func (w *rewritten) IsAncestor(ancestor, descendant string) bool {
	switch {
	case !w.has(descendant):
		return w.now.IsAncestor(w.content(ancestor), descendant)
	case !w.has(ancestor):
		return w.now.IsAncestor(ancestor, w.tip)
	}
	position := func(id string) int { return slices.IndexFunc(w.branch, func(c Commit) bool { return c.ID == id }) }
	return position(ancestor) >= position(descendant)
}

func (w *rewritten) Changed(from, to string) []string {
	return w.now.Changed(w.content(from), w.content(to))
}

func (w *rewritten) Blobs(from, to string) map[string]string {
	return w.now.Blobs(w.content(from), w.content(to))
}

func (w *rewritten) Work(from, to string) work.Work {
	return w.now.Work(w.content(from), w.content(to))
}

// Messages has none: they are gone with the commits.
func (w *rewritten) Messages(commits ...string) []Message { return make([]Message, len(commits)) }

func (w *rewritten) Notes(objects ...string) map[string]record.Note { return w.now.Notes(objects...) }
func (w *rewritten) Policy(commit string) policy.File               { return w.now.Policy(w.rules(commit)) }
func (w *rewritten) Signers(commit string) string                   { return w.now.Signers(w.rules(commit)) }
func (w *rewritten) Err() error                                     { return w.now.Err() }

func (w *rewritten) Signed(commit string, r record.Record, past bool) bool {
	return w.now.Signed(w.rules(commit), r, past)
}

func (w *rewritten) UsualMaker(engine string) string { return w.now.UsualMaker(engine) }
