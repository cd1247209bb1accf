package verdict

import (
	"slices"

	"example.com/git-twoengines/verdict/record"
)

// Cover says what vouches for a commit.
type Cover string

// The kinds of cover.
const (
	Landing    Cover = "landing"     // its own pass and ACCEPT count
	Covered    Cover = "covered"     // a later landing brought it
	ForgeMerge Cover = "forge-merge" // it merges a landing and adds nothing to it
	Squash     Cover = "squash"      // a forge made it from a landing, with the same tree on the same tip
	Late       Cover = "late"        // it landed without the gate, and passed a run afterwards
	Uncovered  Cover = "uncovered"
)

// Judgement is one commit's standing in an audit.
type Judgement struct {
	Cover  Cover
	Landed bool
	// Own is the decision on the commit itself; nil if nothing was run on it.
	Own *Decision
	// By is the yes that vouches for the commit; nil if it is uncovered.
	// For a squash it is that of the gated commit, which this clone may not have.
	By *Decision
	// Problems says why it is uncovered.
	Problems []Problem
}

// Audit finds the landing that vouches for each commit of a history (rule 11).
// It adds no rule of its own but those for what a forge's merge buttons make.
type Audit struct {
	// Brief leaves a commit undecided once a later landing vouches for it.
	Brief bool

	history History
	today   Question
	// What is known of commits that are still to come.
	landed   map[string]bool
	decided  map[string]*Decision
	vouched  *vouchers
	settled  *vouchers // by a late run
	squashed *vouchers
}

// NewAudit starts an audit. today names the target as it is now, and the commit that is checked out.
func NewAudit(h History, today Question) *Audit {
	today.Unpublished = false // landed is landed, whether or not it could still be amended
	return &Audit{
		history: &narrowing{History: h}, today: today, landed: map[string]bool{today.Tip: true},
		decided: map[string]*Decision{}, vouched: newVouchers(), settled: newVouchers(), squashed: newVouchers(),
	}
}

// Judge takes the commits one by one, children before parents, and must be
// given every commit between the landed tip and those of interest.
func (a *Audit) Judge(commit Commit) (Judgement, error) {
	j := Judgement{Cover: Covered, Landed: a.landed[commit.ID], By: a.vouched.of(commit.ID)}
	if j.Landed {
		for _, parent := range commit.Parents {
			a.landed[parent] = true
		}
		a.settled.add(decideLate(a.history, a.question(commit.ID)))
	}
	if j.By == nil || !a.Brief {
		j.Own = a.decide(commit.ID)
	}
	switch {
	case j.Own.gated():
		j.Cover, j.By = Landing, j.Own
		a.vouched.add(j.Own)
	case j.By == nil:
		j.Cover, j.By = a.otherCover(commit, j)
	}
	if j.By == nil {
		j.Problems = a.explain(commit, j)
	}
	delete(a.landed, commit.ID)
	delete(a.decided, commit.ID)
	for _, v := range []*vouchers{a.vouched, a.settled, a.squashed} {
		v.pass(commit.ID)
	}
	return j, a.history.Err()
}

// gated reports whether there is a decision, and it makes its commit a landing.
func (d *Decision) gated() bool { return d != nil && d.Mergeable && !d.Late }

// otherCover finds what vouches for a commit that no landing brought.
func (a *Audit) otherCover(commit Commit, j Judgement) (Cover, *Decision) {
	objected := j.Own != nil && (j.Own.NeedsChange() || j.Own.Has(Unreadable, NewerEvidence))
	parent, repeats := a.repeatedParent(commit)
	if repeats && !objected && a.decide(parent.ID).gated() {
		return ForgeMerge, a.decide(parent.ID)
	}
	if late := a.settled.of(commit.ID); late != nil {
		return Late, late
	}
	if objected || !j.Landed {
		return Uncovered, nil
	}
	if a.squashed.of(commit.ID) == nil {
		a.squashed.add(a.squash(commit))
	}
	d := a.squashed.of(commit.ID)
	if d == nil && repeats {
		d = a.squash(parent) // a rebase, then a merge commit
	}
	if d != nil {
		return Squash, d
	}
	return Uncovered, nil
}

// squash is decideSquash where the policy allows it, today or when the commit landed.
func (a *Audit) squash(commit Commit) *Decision {
	d := decideSquash(a.history, a.today, commit)
	if d != nil && (a.history.Policy(a.today.Tip).Audit.Squash || a.history.Policy(d.Tip).Audit.Squash) {
		return d
	}
	return nil
}

// decide returns nil for a commit without evidence, which no decision would let through.
// Judge returns the history's error.
func (a *Audit) decide(commit string) *Decision {
	if d := a.decided[commit]; d != nil {
		return d
	}
	note := a.history.Notes(commit)[commit]
	if len(note.Unreadable) == 0 && !slices.ContainsFunc(note.Records, record.Record.Gating) {
		return nil
	}
	decide := Decide
	if a.landed[commit] {
		decide = decideLanded
	}
	d, _ := decide(a.history, a.question(commit))
	a.decided[commit] = &d
	return &d
}

func (a *Audit) question(commit string) Question {
	q := a.today
	if commit != q.Commit {
		q.Commit, q.Rev = commit, record.Short(commit)
	}
	return q
}

// repeatedParent returns the parent that a merge only repeats: it has the merge's
// tree and contains the other parent, so it could have been a fast-forward.
func (a *Audit) repeatedParent(merge Commit) (Commit, bool) {
	if len(merge.Parents) != 2 {
		return Commit{}, false
	}
	for i, id := range merge.Parents {
		parent := a.history.Commit(id)
		if parent.Tree == merge.Tree && a.history.IsAncestor(merge.Parents[1-i], id) {
			return parent, true
		}
	}
	return Commit{}, false
}
