package verdict

import (
	"fmt"
	"strings"

	"example.com/git-twoengines/verdict/display"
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
	Code Code   `json:"code"`
	What string `json:"what"`
	Next string `json:"next"`
}

func (p *Problem) Error() string { return p.What }

// Hint is the next step.
func (p *Problem) Hint() string { return p.Next }

func problem(code Code, next, format string, args ...any) *Problem {
	return &Problem{Code: code, What: fmt.Sprintf(format, args...), Next: next}
}

const signingFix = "set gpg.format=ssh and user.signingkey to a key in the signers file, then: "

// command is the command line that runs verb on the case's commit.
func (c *Case) command(verb string) string {
	rev := c.Rev
	if rev != "" && strings.HasPrefix(verb, "waive") {
		rev = "--rev " + rev // waive's arguments are ids
	}
	line := "git twoengines " + verb
	for _, word := range [...]string{rev, c.Flags} {
		if word != "" {
			line += " " + word
		}
	}
	return line
}

// RangeProblem says why the range cannot be reviewed or judged, or returns nil.
func (c *Case) RangeProblem() *Problem {
	switch {
	case c.Unfetched != "" && !c.past:
		next := fmt.Sprintf("git remote set-branches --add %s %s && git fetch %[1]s", display.ShellWord(c.Unfetched), display.ShellWord(c.Target))
		if c.Cut {
			next += " --unshallow"
		}
		return problem(BadRange, next, "this clone does not fetch %s, so nothing says what has landed or whose rules apply", c.Target)
	case c.Cut:
		return problem(BadRange, "git fetch --unshallow (and fetch "+c.Target+" if this clone lacks it)",
			"this shallow clone does not hold all the history between %s and the commit", c.Target)
	case c.Landed():
		return problem(BadRange, "commit on a branch, or name the last commit that needs no review with --base",
			"%s is already on %s, so the range is empty", record.Short(c.Commit), c.Target)
	case c.Tip != "" && len(c.Bases) == 0:
		return problem(BadRange, "rebase onto "+c.Target+", or name the right target with --into",
			"the commit shares no history with %s", c.Target)
	case len(c.Bases) > 1:
		return problem(BadRange, "merge "+c.Target+" into this branch, or rebase onto it",
			"the commit has %d merge bases with %s, so no one diff shows what it brings", len(c.Bases), c.Target)
	}
	return nil
}

// PolicyProblem says why the rules cannot be read, or returns nil. A commit
// may not bring a broken policy either: it would stop every later commit.
func (c *Case) PolicyProblem() *Problem {
	if err := c.history.Policy(c.Commit).Err; err != nil {
		return problem(BadPolicy, "correct the file and commit it", "%v", err)
	}
	if c.Policy.Err != nil {
		return problem(BadPolicy, "let this commit's own policy judge it: "+c.command("waive policy --reason '<why>'"),
			"on %s, %v", c.Target, c.Policy.Err)
	}
	return c.signersProblem()
}
