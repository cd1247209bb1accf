package verdict

// vouchers holds, for the commits still to come, the last yes that covers each.
type vouchers struct {
	byCommit map[string]*voucher
	last     *voucher
}

// voucher is a yes, and how many of its commits are still to come.
type voucher struct {
	decision *Decision
	left     int
}

func newVouchers() *vouchers { return &vouchers{byCommit: map[string]*voucher{}} }

func (v *vouchers) of(commit string) *Decision {
	if found, ok := v.byCommit[commit]; ok {
		return found.decision
	}
	return nil
}

// add lets a yes vouch for its commits.
func (v *vouchers) add(d *Decision) {
	if d == nil || !d.Mergeable {
		return
	}
	// Along a branch, each yes covers just what is left of the one before.
	if v.last != nil && v.byCommit[d.Commit] == v.last && v.last.decision.Tip == d.Tip && v.last.left == len(d.Covers) {
		v.last.decision = d
		return
	}
	v.last = &voucher{decision: d, left: len(d.Covers)}
	for _, covered := range d.Covers {
		v.byCommit[covered.ID] = v.last
	}
}

// pass forgets a commit that has been judged.
func (v *vouchers) pass(commit string) {
	if found, ok := v.byCommit[commit]; ok {
		found.left--
		delete(v.byCommit, commit)
	}
}
