package audit

import (
	"slices"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// testsSkipped stands for the result of tests that the range did not need.
const testsSkipped record.Result = "SKIP"

// Entry is one commit's standing, in brief.
type Entry struct {
	Commit  string        `json:"commit"`
	Subject string        `json:"subject"`
	Landed  bool          `json:"landed"`
	Cover   verdict.Cover `json:"cover"`
	Landing string        `json:"landing,omitempty"` // the commit that vouches for it

	// What stands on the commit itself; empty if nothing counts.
	Test    record.Result   `json:"test"`
	Flaky   bool            `json:"flaky"`
	Verdict record.Result   `json:"verdict"`
	Engines []string        `json:"engines"`
	Waivers []record.Record `json:"waivers"`
	// Withdrawn has the ids of the findings that their engines took back after a reply.
	Withdrawn []string `json:"withdrawn,omitempty"`
	// NothingReviewed means that no engine was asked, because the policy excludes every changed file.
	NothingReviewed bool `json:"nothing_reviewed"`

	Problems []verdict.Problem `json:"problems"` // why it is uncovered
}

// NewEntry sums up a judgement.
func NewEntry(commit, subject string, j verdict.Judgement) Entry {
	e := Entry{
		Commit: commit, Subject: subject, Landed: j.Landed, Cover: j.Cover,
		Engines: []string{}, Waivers: []record.Record{}, Problems: append([]verdict.Problem{}, j.Problems...),
	}
	if j.By != nil {
		e.Landing = j.By.Commit
	}
	d := j.Own
	if j.Cover == verdict.Squash && j.By.Covers[0].ID == commit {
		d = j.By // the gated commit is not in the history, so its results would show nowhere else
	}
	if d == nil {
		return e
	}
	e.Waivers, e.Flaky = d.Waivers, d.Flaky()
	for _, finding := range d.Withdrawn {
		e.Withdrawn = append(e.Withdrawn, finding.Key)
	}
	switch {
	case d.Test != nil:
		e.Test = record.Pass
	case d.Has(verdict.TestsFailed):
		e.Test = record.Fail
	case d.TestsSkipped:
		e.Test = testsSkipped
	}
	for _, review := range d.Reviews {
		if review.Commit != d.Commit {
			break // the rest are of the commits before it
		}
		e.Engines = append(e.Engines, review.Review.Engines...)
		e.NothingReviewed = e.NothingReviewed || review.Review.NothingReviewed
	}
	slices.Sort(e.Engines)
	e.Engines = slices.Compact(e.Engines)
	switch {
	case d.Has(verdict.OpenFindings):
		e.Verdict = record.ChangesRequired
	// An engine that asked for changes did not accept: a person overruled it, unless it took that back itself.
	case len(d.Reviews) > 0 && (!d.Overruled || len(d.Findings) == 0 && !d.Reviews[0].FirstFormat()):
		e.Verdict = record.Accept
	case len(d.Reviews) > 0, slices.ContainsFunc(d.Waivers, func(r record.Record) bool { return r.Waiver.Of == record.WaiveReview }):
		e.Verdict = record.Waived
	}
	return e
}

// Standing says in words what vouches for the commit.
func (e Entry) Standing() string {
	switch e.Cover {
	case verdict.Landing:
		return "gated"
	case verdict.Covered:
		return "covered by " + record.Short(e.Landing)
	case verdict.ForgeMerge:
		return "forge merge of " + record.Short(e.Landing)
	case verdict.Squash:
		return "squash of " + record.Short(e.Landing)
	default:
		return string(e.Cover)
	}
}
