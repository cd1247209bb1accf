package verdict

import (
	"slices"

	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/record"
)

// explain says why nothing vouches for a commit.
func (a *Audit) explain(commit Commit, j Judgement) []Problem {
	q := a.question(commit.ID)
	next := advice.FetchEvidence
	if !j.Landed {
		next = advice.Run
	}
	note := a.history.Notes(commit.ID)[commit.ID]
	var p *Problem
	switch {
	case j.Own != nil && (!j.Landed || j.Own.Late):
		return j.Own.Problems
	case j.Own != nil && j.Own.Covers != nil:
		problems := slices.Clone(j.Own.Problems)
		for i := range problems {
			if problems[i].Code != BadRange && problems[i].Code != NewerEvidence {
				problems[i].Next = next.On(q.Subject)
			}
		}
		return problems
	case len(note.Unreadable) > 0:
		p = q.problem(Unreadable, advice.Show, "its evidence cannot be read")
	case j.Own != nil:
		p = q.problem(NoEvidence, next,
			"its evidence names no tip of %s that it builds on: it was recorded after landing, or %[1]s had moved on", q.Target)
	case j.Landed && decideSquash(a.history, q, commit) != nil:
		p = q.problem(NoEvidence, advice.AllowSquash, "it has no evidence, but is a squash or rebase of a gated commit")
	case len(note.Copied) > 0:
		p = q.problem(NoEvidence, next,
			"its notes were copied from %s by an amend or rebase, and count only there", record.Short(note.Copied[0]))
	case len(commit.Parents) > 1:
		p = q.problem(NoEvidence, next,
			"this merge has no evidence, and does not just repeat a landing that contains its other parent")
	default:
		p = q.problem(NoEvidence, next, "it has no evidence, and no landing covers it")
	}
	return []Problem{*p}
}
