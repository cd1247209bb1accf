package verdict

import (
	"slices"

	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/record"
)

// Cover says what vouches for a commit.
type Cover string

// The kinds of cover.
const (
	Landing    Cover = "landing"     // its own pass and ACCEPT count
	Covered    Cover = "covered"     // a later landing brought it
	ForgeMerge Cover = "forge-merge" // it merges a landing and adds nothing to it
	Uncovered  Cover = "uncovered"
)

// Judgement is one commit's standing in an audit.
type Judgement struct {
	Cover  Cover
	Landed bool
	// Own is the decision on the commit itself; nil if nothing was run on it.
	Own *Decision
	// By is the yes that vouches for the commit; nil if it is uncovered.
	By *Decision
	// Problems says why it is uncovered.
	Problems []Problem
}

// Audit finds the landing that vouches for each commit of a history (rule 11).
// It adds no rule of its own but the one for a forge's merge commit.
type Audit struct {
	// Brief leaves a commit undecided once a later landing vouches for it.
	Brief bool

	history History
	today   Question
	// What is known of commits that are still to come.
	landed  map[string]bool
	vouched map[string]*Decision
	decided map[string]*Decision
}

// NewAudit starts an audit. today names the target as it is now, and the commit that is checked out.
func NewAudit(h History, today Question) *Audit {
	return &Audit{
		history: h, today: today,
		landed: map[string]bool{today.Tip: true}, vouched: map[string]*Decision{}, decided: map[string]*Decision{},
	}
}

// Judge takes the commits one by one, children before parents, and must be
// given every commit between the landed tip and those of interest.
func (a *Audit) Judge(commit Commit) (Judgement, error) {
	j := Judgement{Cover: Covered, Landed: a.landed[commit.ID], By: a.vouched[commit.ID]}
	if j.Landed {
		for _, parent := range commit.Parents {
			a.landed[parent] = true
		}
	}
	var err error
	if j.By == nil || !a.Brief {
		if j.Own, err = a.decide(commit.ID); err != nil {
			return Judgement{}, err
		}
	}
	switch {
	case j.Own != nil && j.Own.Mergeable:
		j.Cover, j.By = Landing, j.Own
		for _, covered := range j.Own.Covers {
			a.vouched[covered.ID] = j.Own
		}
	case j.By == nil && (j.Own == nil || !j.Own.NeedsChange() && !j.Own.Has(Unreadable, NewerEvidence)):
		j.Cover = ForgeMerge
		if j.By, err = a.mergedLanding(commit); err != nil {
			return Judgement{}, err
		}
	}
	if j.By == nil {
		j.Cover, j.Problems = Uncovered, a.explain(commit, j)
	}
	delete(a.landed, commit.ID)
	delete(a.vouched, commit.ID)
	delete(a.decided, commit.ID)
	return j, a.history.Err()
}

// decide returns nil for a commit without evidence, which no decision would let through.
func (a *Audit) decide(commit string) (*Decision, error) {
	if d := a.decided[commit]; d != nil {
		return d, nil
	}
	note := a.history.Notes(commit)[commit]
	if len(note.Unreadable) == 0 && !slices.ContainsFunc(note.Records, record.Record.Gating) {
		return nil, nil
	}
	decide := Decide
	if a.landed[commit] {
		decide = decideLanded
	}
	d, err := decide(a.history, a.question(commit))
	a.decided[commit] = &d
	return &d, err
}

func (a *Audit) question(commit string) Question {
	q := a.today
	if commit != q.Commit {
		q.Commit, q.Rev = commit, record.Short(commit)
	}
	return q
}

// mergedLanding returns the yes of a parent that the merge only repeats: it has
// the merge's tree and contains the other parent, so it could have been a fast-forward.
func (a *Audit) mergedLanding(merge Commit) (*Decision, error) {
	if len(merge.Parents) != 2 {
		return nil, nil
	}
	for i, parent := range merge.Parents {
		if a.history.Commit(parent).Tree == merge.Tree && a.history.IsAncestor(merge.Parents[1-i], parent) {
			if d, err := a.decide(parent); err != nil || d != nil && d.Mergeable {
				return d, err
			}
		}
	}
	return nil, nil
}

func (a *Audit) explain(commit Commit, j Judgement) []Problem {
	q := a.question(commit.ID)
	next := advice.FetchEvidence
	if !j.Landed {
		next = advice.Run
	}
	copied := a.history.Notes(commit.ID)[commit.ID].Copied
	var p *Problem
	switch {
	case j.Own != nil && !j.Landed:
		return j.Own.Problems
	case j.Own != nil && j.Own.Covers != nil:
		problems := slices.Clone(j.Own.Problems)
		for i := range problems {
			if problems[i].Code != BadRange && problems[i].Code != NewerEvidence {
				problems[i].Next = next.On(q.Subject)
			}
		}
		return problems
	case j.Own != nil && len(a.history.Notes(commit.ID)[commit.ID].Unreadable) > 0:
		p = q.problem(Unreadable, advice.Show, "its evidence cannot be read")
	case j.Own != nil:
		p = q.problem(NoEvidence, next, "its evidence names no tip of %s that it builds on: it was recorded after landing, or %[1]s had moved on", a.today.Target)
	case len(copied) > 0:
		p = q.problem(NoEvidence, next, "its notes were copied from %s by an amend or rebase, and count only there", record.Short(copied[0]))
	case len(commit.Parents) > 1:
		p = q.problem(NoEvidence, next, "this merge has no evidence, and does not just repeat a landing that contains its other parent")
	default:
		p = q.problem(NoEvidence, next, "it has no evidence, and no landing covers it")
	}
	return []Problem{*p}
}
