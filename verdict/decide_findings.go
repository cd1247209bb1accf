package verdict

import (
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/advice"
)

func (d *Decision) decideFindings(c *Case) {
	var open, unchecked []string
	next := advice.FixAndRun
	for _, f := range c.Findings() {
		if f.Withdrawn {
			d.Withdrawn = append(d.Withdrawn, f)
			continue
		}
		d.Findings = append(d.Findings, f)
		switch {
		case f.Waiver != nil:
			d.Waivers = append(d.Waivers, *f.Waiver)
		case f.Pinned || f.PassedOver:
			open = append(open, f.Key)
		default:
			unchecked = append(unchecked, f.Key)
		}
	}
	switch findings := OpenOnly(d.Findings); {
	case slices.ContainsFunc(findings, Standing.NeedsHearing):
		next = advice.HearReply
	case slices.ContainsFunc(findings, func(f Standing) bool { return f.Upheld }):
		next = advice.FixOrWaive
	case c.followsWork() && c.Policy.Review.AllowsReplies() &&
		slices.ContainsFunc(findings, func(f Standing) bool { return f.Work != "" }):
		next = advice.FixOrReply
	}
	if len(open) > 0 {
		d.Refuse(c.problem(OpenFindings, next,
			"CHANGES REQUIRED: this content has open findings (%s)", strings.Join(open, ", ")))
	}
	if len(unchecked) > 0 {
		d.Refuse(c.problem(NoReview, advice.Review,
			"no review has checked whether the findings on earlier commits are fixed (%s)", strings.Join(unchecked, ", ")))
	}
}

// WantsReview reports whether a review is missing and could help. None can clear a finding on unchanged work.
func (d *Decision) WantsReview() bool {
	open := OpenOnly(d.Findings)
	pinned := slices.ContainsFunc(open, func(f Standing) bool { return f.Pinned })
	return !pinned && (len(open) > 0 || d.Has(NoReview, NotCovered, Unreadable))
}
