package verdict

import (
	"slices"

	"example.com/git-twoengines/verdict/record"
)

// AsLate returns the question that a late run asks: would the landed commit
// have passed the gate when the target was at tip?
func (q Question) AsLate(commit, tip string) Question {
	q.Commit, q.Tip, q.Local, q.Unpublished = commit, tip, tip, false
	q.Rev, q.Base = record.Short(commit), ""
	// The range goes on to today's tip, since that is where a fix can land.
	q.Late = q.TargetRef
	if tip != "" {
		q.Late = record.Short(tip) + ".." + q.Late
	}
	return q
}

// decideLate returns the best decision of the late runs on a landed commit, or nil if it had none.
func decideLate(h History, q Question) *Decision {
	var tips []string
	for _, r := range h.Notes(q.Commit)[q.Commit].Records {
		if r.Late && r.Tip != q.Commit && (r.Tip == "" || h.IsAncestor(r.Tip, q.Commit)) {
			tips = append(tips, r.Tip)
		}
	}
	slices.Sort(tips)
	var best *Decision
	for _, tip := range slices.Compact(tips) {
		d := open(h, q.AsLate(q.Commit, tip), true).decide()
		d.Landed = true
		if best == nil || d.betterThan(*best) {
			best = &d
		}
	}
	return best
}

// LateTip returns the tip from which a late run would judge a commit that landed without passing the gate.
// It finds one only if the commit has records.
func LateTip(h History, q Question) (tip string, found bool) {
	if q.Tip == "" || !h.IsAncestor(q.Commit, q.Tip) {
		return "", false
	}
	late := decideLate(h, q)
	if late != nil {
		return late.Tip, true
	}
	d := decideLanding(h, q)
	return d.Tip, d.Covers != nil && !d.Mergeable && !q.Unpublished
}
