package verdict

import (
	"fmt"

	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/record"
)

// Code names a kind of problem for scripts.
type Code string

// The reasons for a no.
const (
	Dirty         Code = "dirty"
	BadRange      Code = "range"
	BadPolicy     Code = "policy"
	NewerEvidence Code = "newer-version"
	Unreadable    Code = "unreadable"
	NoTests       Code = "no-tests"
	TestsFailed   Code = "tests-failed"
	FewerTests    Code = "fewer-tests"
	NoCheck       Code = "no-check"
	CheckFailed   Code = "check-failed"
	NoReview      Code = "no-review"
	NotCovered    Code = "not-covered"
	OpenFindings  Code = "findings"
	NoEvidence    Code = "no-evidence" // only in an audit
)

// NeedsChange reports whether the code itself is at fault, not missing evidence.
func (c Code) NeedsChange() bool {
	return c == TestsFailed || c == FewerTests || c == CheckFailed || c == OpenFindings
}

// Problem is one reason for a no, with what to do about it.
type Problem struct {
	Code Code        `json:"code"`
	What string      `json:"what"`
	Next advice.Step `json:"next"`
}

func (p *Problem) Error() string { return p.What }

// Hint is the next step.
func (p *Problem) Hint() string { return p.Next.String() }

func (q Question) problem(code Code, next advice.Action, format string, args ...any) *Problem {
	return &Problem{Code: code, What: fmt.Sprintf(format, args...), Next: next.On(q.Subject)}
}

// RangeProblem says why the range cannot be reviewed or judged, or returns nil.
func (c *Case) RangeProblem() *Problem {
	switch {
	case c.Unfetched && !c.past:
		next := advice.FetchTarget
		if c.Cut {
			next = advice.FetchAllTarget
		}
		return c.problem(BadRange, next, "this clone does not fetch %s, so nothing says what has landed or whose rules apply", c.Target)
	case c.Cut:
		return c.problem(BadRange, advice.Unshallow,
			"this shallow clone does not hold all the history between %s and the commit", c.Target)
	case c.Landed():
		return c.problem(BadRange, advice.UseBranch,
			"%s is already on %s, so the range is empty", record.Short(c.Commit), c.Target)
	case c.Tip != "" && len(c.Bases) == 0:
		return c.problem(BadRange, advice.RebaseOrRetarget,
			"the commit shares no history with %s", c.Target)
	case len(c.Bases) > 1:
		return c.problem(BadRange, advice.MergeTarget,
			"the commit has %d merge bases with %s, so no one diff shows what it brings", len(c.Bases), c.Target)
	}
	return nil
}

// PolicyProblem says why the rules cannot be read, or returns nil. A commit
// may not bring a broken policy either: it would stop every later commit.
func (c *Case) PolicyProblem() *Problem {
	// A file that the commit only inherited is replaced by the target's when it is rebased.
	if err := c.history.Policy(c.Commit).Err; err != nil && (c.Policy.Err != nil || !samePolicy(c.history, c.Commit, c.MergeBase())) {
		return c.problem(BadPolicy, advice.CorrectPolicy, "%v", err)
	}
	if c.Policy.Err != nil {
		return c.problem(BadPolicy, advice.UseOwnPolicy,
			"on %s, %v", c.Target, c.Policy.Err)
	}
	return signersProblem(c)
}
