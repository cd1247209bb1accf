package verdict

import (
	"cmp"
	"reflect"
	"slices"

	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/record"
)

// Branch is a branch and its landed tip.
type Branch struct{ Name, Tip string }

// decideLanded judges a commit that is known to have landed: as a landing, or else by a late run.
func decideLanded(h History, q Question) (Decision, error) {
	d := decideLanding(h, q)
	if !d.Mergeable {
		if late := decideLate(h, q); late != nil {
			d = *late
		}
	}
	return finish(h, d)
}

// decideLanding judges a landed commit by the rules in force when it merged (rule 11).
func decideLanding(h History, q Question) Decision {
	records := h.Notes(q.Commit)[q.Commit].Records
	// A commit that was gated on a branch and merged owes nothing to later runs. While it is the
	// tip of a target that no remote has, it can still be changed, so check heeds them.
	q.beforeMergeOnly = !q.Unpublished && slices.ContainsFunc(records, func(r record.Record) bool { return r.OnTarget })
	d := decideByRecords(h, q, records)
	if q.beforeMergeOnly && !d.Mergeable {
		q.beforeMergeOnly = false
		d = decideByRecords(h, q, records)
	}
	d.Landed = true
	failedLater := func(r record.Record) bool {
		adverse := r.Result == record.Fail || r.Result == record.ChangesRequired
		afterwards := r.Tip != "" && r.Tip != d.Tip && adverse && h.IsAncestor(q.Commit, r.Tip)
		return afterwards || adverse && r.OnTarget && q.beforeMergeOnly
	}
	if d.Mergeable && slices.ContainsFunc(records, failedLater) {
		d.Notices = append(d.Notices,
			"a test or review failed after this commit was merged; see git twoengines show "+record.Short(q.Commit))
	}
	return d
}

// start is a commit that a landing may have landed on.
type start struct {
	tip     string
	madeFor string // the other target that the evidence was made for, if any
}

// decideByRecords returns the best decision among the tips that the records point to.
func decideByRecords(h History, q Question, records []record.Record) Decision {
	var starts []start
	var follow func(records []record.Record)
	follow = func(records []record.Record) {
		for _, r := range records {
			s, found := startOf(h, q, r)
			if !found || slices.Contains(starts, s) {
				continue
			}
			starts = append(starts, s)
			if r.Target != q.Target && r.UsualTip == "" {
				follow(stackedOn(h, s))
			}
		}
	}
	follow(records)
	slices.SortFunc(starts, func(a, b start) int { return cmp.Or(cmp.Compare(a.tip, b.tip), cmp.Compare(a.madeFor, b.madeFor)) })

	var best Decision
	for _, s := range starts {
		d := decideOn(h, q, s.tip)
		if s.madeFor != "" {
			d = underLaterPolicies(h, q, s, d)
		}
		if best.Covers == nil || d.betterThan(best) {
			best = d
		}
	}
	if best.Covers != nil {
		return best
	}
	next := advice.AuditOrBranch
	if q.Unpublished {
		next = advice.UseBranchOrBase
	}
	best = Decision{Commit: q.Commit, Target: q.Target, Policy: NoPolicy}
	best.Refuse(q.problem(BadRange, next,
		"%s is already on %s, so the range is empty, and it has no review from before it landed",
		record.Short(q.Commit), q.Target))
	return best
}

// startOf says which tip a record claims that the commit landed on.
func startOf(h History, q Question, r record.Record) (s start, found bool) {
	if !r.Gating() || r.Tip == r.Commit || q.leavesOut(&r, true) {
		return s, false
	}
	s.tip = r.Tip
	if r.Target != "" && r.Target != q.Target {
		s = start{tip: cmp.Or(r.UsualTip, r.Tip), madeFor: r.Target}
	}
	if s.tip == "" || h.IsAncestor(s.tip, q.Commit) {
		return s, s.tip != q.Commit
	}
	if s.madeFor == "" {
		return s, false // the target had moved on, so the commit was merged untested
	}
	// A backport need not contain the other target's tip. Its evidence starts where it left that branch.
	s.tip = r.Base
	if inClone := h.IsAncestor(r.Tip, r.Tip); inClone {
		bases := h.Range(r.Tip, q.Commit).Bases
		if len(bases) != 1 {
			return s, false
		}
		s.tip = bases[0]
	}
	return s, s.tip != "" && s.tip != q.Commit && h.IsAncestor(s.tip, q.Commit)
}

// stackedOn returns the reviews of a start that has no test run and had not landed on the
// branch that the evidence was made for. It is then no landing itself, and the one built on it brought it along.
func stackedOn(h History, s start) []record.Record {
	if s.tip == "" {
		return nil
	}
	records := h.Notes(s.tip)[s.tip].Records
	if slices.ContainsFunc(records, func(r record.Record) bool { return r.Kind == record.KindTest }) {
		return nil
	}
	return only(records, func(r record.Record) bool {
		return r.Kind == record.KindReview && (r.Target == "" || r.Target != s.madeFor)
	})
}

// decideOn is what check said when the target was at tip.
func decideOn(h History, q Question, tip string) Decision {
	q.Tip, q.Local = tip, tip
	if q.Unpublished && tip != "" {
		q.Base = record.Short(tip)
	}
	return open(h, q, true).decide()
}

// underLaterPolicies corrects a decision on evidence that was made for another
// target. Such evidence does not say where this target stood, which may have been
// anywhere in its range. So it covers only as far back as it meets every policy.
func underLaterPolicies(h History, q Question, s start, d Decision) Decision {
	var changes []string
	for _, commit := range d.Covers {
		if commit.ID != q.Commit && changesPolicy(h, commit) {
			changes = append(changes, commit.ID)
		}
	}
	if len(changes) == 0 || s.madeFor == q.Inherited.Name && h.IsAncestor(q.Commit, q.Inherited.Tip) {
		return d
	}
	for _, tip := range slices.Backward(changes) {
		later := decideOn(h, q, tip)
		// A review that starts before that tip is no objection: the target may not have been there.
		objects := slices.ContainsFunc(later.Problems, func(p Problem) bool { return p.Code != NotCovered })
		if objects || !d.Mergeable {
			d = later
		}
	}
	return d
}

func changesPolicy(h History, commit Commit) bool {
	return h.Policy(commit.ID).Err == nil &&
		!slices.ContainsFunc(commit.Parents, func(parent string) bool { return samePolicy(h, commit.ID, parent) })
}

func samePolicy(h History, a, b string) bool { return reflect.DeepEqual(h.Policy(a), h.Policy(b)) }

// leavesOut reports whether a record has no bearing on the question, wherever its tip is.
func (q *Question) leavesOut(r *record.Record, past bool) bool {
	switch {
	case past && r.NotFor != "" && r.NotFor == q.Target:
		return true
	case q.Late != "":
		// Otherwise a late run could find nothing to do, and leave nothing that says it was late.
		return !r.Late && r.Commit == q.Commit && r.StandsForReview()
	}
	return past && r.Late || q.beforeMergeOnly && r.OnTarget
}

func (d *Decision) betterThan(other Decision) bool {
	if len(d.Problems) != len(other.Problems) {
		return len(d.Problems) < len(other.Problems)
	}
	return len(d.Covers) > len(other.Covers)
}
