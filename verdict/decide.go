package verdict

import (
	"fmt"
	"slices"

	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/record"
)

// Decision says whether a commit may merge, on what evidence, and if not, why not.
type Decision struct {
	Mergeable bool         `json:"mergeable"`
	Commit    string       `json:"commit"`
	Target    string       `json:"target"`
	Tip       string       `json:"tip"`  // for a landed commit, the tip it landed on
	Base      string       `json:"base"` // the merge base; empty for the empty tree
	Landed    bool         `json:"landed"`
	Late      bool         `json:"late,omitempty"` // it is about a run after the commit landed without the gate
	Policy    PolicySource `json:"policy"`
	Problems  []Problem    `json:"problems"`
	Notices   []string     `json:"notices"`
	// Behind says why the target cannot be fast-forwarded to the commit. By itself it is no reason for a no.
	Behind *Problem `json:"behind,omitempty"`

	Test         *record.Record  `json:"test"` // the first of Suites, once all that are needed have passed
	Suites       []record.Record `json:"suites"`
	TestsSkipped bool            `json:"tests_skipped"` // the range changes only files that need no tests
	Checks       []record.Record `json:"checks"`
	Reviews      []record.Record `json:"reviews"` // from the commit back to the merge base
	Findings     []Standing      `json:"findings"`
	Waivers      []record.Record `json:"waivers"`
	// Withdrawn lists the findings that their engines took back after a reply. They are not in Findings.
	Withdrawn []Standing `json:"withdrawn,omitempty"`

	// Covers lists the commits that a yes vouches for.
	Covers []Commit `json:"-"`
	// Overruled means that one of Reviews asked for changes, and counts all the same.
	Overruled bool `json:"-"`
	// FailedSinceMerge means that a landed commit is refused only for a later failure, which a new run can replace.
	FailedSinceMerge bool `json:"-"`
}

// Refuse adds a reason for a no; nil adds none.
func (d *Decision) Refuse(p *Problem) {
	if p != nil {
		d.Problems, d.Mergeable = append(d.Problems, *p), false
	}
}

// RequireFastForward makes it a no if the commit is behind.
func (d *Decision) RequireFastForward() {
	d.Refuse(d.Behind)
	d.Behind = nil
}

// Has reports whether any problem has one of the codes.
func (d *Decision) Has(codes ...Code) bool {
	return slices.ContainsFunc(d.Problems, func(p Problem) bool { return slices.Contains(codes, p.Code) })
}

// NeedsChange reports whether the code must change before the commit can merge.
func (d *Decision) NeedsChange() bool {
	return slices.ContainsFunc(d.Problems, func(p Problem) bool { return p.Code.NeedsChange() })
}

// Decide answers the question. An error is never a yes.
func Decide(h History, q Question) (Decision, error) {
	if len(h.Range(q.Tip, q.Commit).Commits) > 0 {
		return finish(h, Open(h, q).decide())
	}
	d, err := decideLanded(h, q)
	if err != nil || !d.Mergeable || !q.Unpublished {
		return d, err
	}
	d.refuseLaterFailures(Open(h, q))
	return finish(h, d)
}

func finish(h History, d Decision) (Decision, error) {
	if err := h.Err(); err != nil {
		return Decision{}, err
	}
	// Scripts should find lists, not null.
	d.Problems, d.Notices, d.Findings = orEmpty(d.Problems), orEmpty(d.Notices), orEmpty(d.Findings)
	d.Checks, d.Reviews, d.Waivers = orEmpty(d.Checks), orEmpty(d.Reviews), orEmpty(d.Waivers)
	d.Suites = orEmpty(d.Suites)
	return d, nil
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func (c *Case) decide() Decision {
	d := Decision{
		Mergeable: true, Commit: c.Commit, Target: c.Target, Tip: c.Tip, Base: c.MergeBase(),
		Policy: c.Source, Covers: c.Commits, Late: c.Late != "",
	}
	if p := c.RangeProblem(); p != nil {
		d.Refuse(p)
		return d
	}
	d.Refuse(c.PolicyProblem())
	d.Refuse(unreadableProblem(c))
	if waiver := c.waiverOf(record.WaivePolicy); waiver != nil {
		d.Waivers = append(d.Waivers, *waiver)
	}
	for _, check := range c.Checks() {
		pass, p := c.Runs().Passed(CheckJob(check.Name))
		d.Refuse(p)
		if pass != nil {
			d.Checks = append(d.Checks, *pass)
		}
	}
	d.decideTests(c)
	d.decideFindings(c)
	d.decideReview(c)
	if d.Has(NoTests, NoCheck, NoReview) {
		d.Notices = append(d.Notices, signersNotices(c)...)
	}

	if c.Tip == "" && !c.past && (c.Unpublished || c.Local != "") {
		d.Notices = append(d.Notices, "nothing has landed on "+c.Target+" yet, so the whole tree is the change")
	} else if c.Tip == "" && !c.past {
		d.Notices = append(d.Notices, fmt.Sprintf("%s does not exist yet, so the whole tree is the change; "+
			"if you land on another branch: git config twoengines.target <branch>", c.Target))
	}
	return d
}

func unreadableProblem(c *Case) *Problem {
	lines := c.unreadable()
	switch {
	case slices.ContainsFunc(lines, func(line record.Unreadable) bool { return line.Newer }):
		return c.problem(NewerEvidence, advice.Upgrade, "some of the evidence was %v", record.ErrNewer)
	case slices.ContainsFunc(lines, record.Unreadable.Lasting):
		return c.problem(Unreadable, advice.RemoveNote,
			"%s", lines[slices.IndexFunc(lines, record.Unreadable.Lasting)].Why)
	case len(lines) > 0:
		return c.problem(Unreadable, advice.Redo,
			"a line of the evidence cannot be read (%s)", lines[0].Why)
	}
	return nil
}

func (d *Decision) decideReview(c *Case) {
	coverage := c.Coverage()
	result := coverage.of(c.Commit)
	chain := coverage.chainOf(c.Commit)
	d.Reviews, d.Overruled = chain.reviews, chain.overruled
	if result.whyNot == nil {
		return
	}
	if waiver := coverage.Waiver(); waiver != nil {
		d.Waivers = append(d.Waivers, *waiver)
	} else if !d.Has(NoReview) {
		d.Refuse(result.whyNot)
	}
}

// Waiver returns the waiver that can stand in for the review of the case's commit, or nil.
func (c *Coverage) Waiver() *record.Record {
	waiver := c.waiverOf(record.WaiveReview)
	if waiver == nil || c.leadsTo(waiver.Base, c.Commit).whyNot != nil {
		return nil
	}
	return waiver
}
