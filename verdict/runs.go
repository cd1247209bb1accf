package verdict

import (
	"fmt"
	"slices"

	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// Job is one command that must pass: the tests, or a named check.
type Job struct {
	Kind record.Kind
	Name string
}

// Tests is the job of the test command.
func Tests() Job { return Job{Kind: record.KindTest} }

// CheckJob is the job of a named check.
func CheckJob(name string) Job { return Job{Kind: record.KindCheck, Name: name} }

func (j Job) String() string {
	if j.Kind == record.KindTest {
		return "the tests"
	}
	return "the check " + j.Name
}

// Checks lists the checks that the policy asks of this range.
func (c *Case) Checks() []policy.Check {
	var checks []policy.Check
	if builtIn, on := c.Policy.Commits.Check(); on {
		checks = append(checks, builtIn)
	}
	for _, check := range c.Policy.Checks {
		if len(check.Paths) == 0 || slices.ContainsFunc(c.history.Changed(c.MergeBase(), c.Commit), check.Paths.Matcher()) {
			checks = append(checks, check)
		}
	}
	return checks
}

// Runs judges the test and check runs of a case.
type Runs struct{ *Case }

// Runs returns the case's tests and checks.
func (c *Case) Runs() Runs { return Runs{c} }

// departure says how a run differs from what the policy asks of its job, or "".
func (c Runs) departure(r record.Record) string {
	if r.Kind == record.KindTest {
		return c.Policy.Test.Departure(*r.Run)
	}
	builtIn, _ := c.Policy.Commits.Check()
	for _, check := range append([]policy.Check{builtIn}, c.Policy.Checks...) {
		if check.Name == r.Run.Name && record.DigestOf(check.Command) != r.Run.CommandID() {
			return policy.Difference("command", r.Run.Command, r.Run.CommandID(), check.Command)
		}
	}
	if r.Run.Name == policy.CommitsCheck && !c.atOrBeforeMergeBase(r.Base) {
		return "it covered only some of the commits"
	}
	return ""
}

func (c *Case) atOrBeforeMergeBase(base string) bool {
	mergeBase := c.MergeBase()
	return base == mergeBase || base == "" || mergeBase != "" && c.history.IsAncestor(base, mergeBase)
}

func (c Runs) runs(job Job) []record.Record {
	return only(c.records(c.Commit, job.Kind), func(r record.Record) bool { return r.Run.Name == job.Name })
}

// supersedes reports whether run by answers for the earlier one: a narrowed
// command says nothing about a failure of the full one.
func (c Runs) supersedes(by, earlier record.Record) bool {
	return c.departure(by) == "" || c.departure(earlier) != "" && by.Run.CommandID() == earlier.Run.CommandID()
}

func (c Runs) standingRuns(job Job) []record.Record {
	return standing(c.runs(job), func(by, failure record.Record) bool {
		return by.Result != record.Withdrawn && c.supersedes(by, failure) && c.trusted(by)
	})
}

// Replaced lists the ids that a finished run names as seen and superseded.
func (c Runs) Replaced(run record.Record) []string {
	if c.Landed() && c.Tip != c.Commit {
		return nil
	}
	seen := only(c.standingRuns(Job{Kind: run.Kind, Name: run.Run.Name}), func(r record.Record) bool {
		return c.supersedes(run, r) && (!c.Landed() || r.Tip == c.Tip)
	})
	if run.Kind == record.KindTest {
		return append(IDs(seen), c.Damaged()...)
	}
	return IDs(seen)
}

// Passes lists the standing passes of a job, whether or not they count.
func (c Runs) Passes(job Job) []record.Record {
	return only(c.standingRuns(job), record.Record.Favourable)
}

// Passed returns the pass that counts for the job, or why there is none.
func (c Runs) Passed(job Job) (*record.Record, *Problem) {
	failed, missing, next := TestsFailed, NoTests, advice.Test
	if job.Kind == record.KindCheck {
		failed, missing, next = CheckFailed, NoCheck, advice.Run
	} else if c.Policy.Test.Command == "" {
		next = advice.NameTest
	}
	runs := c.standingRuns(job)
	if failure := latest(only(runs, func(r record.Record) bool { return r.Result == record.Fail })); failure != nil {
		why := failure.Run.Why
		if why == "" {
			why = fmt.Sprintf("exit %d", failure.Run.Exit)
		}
		const notFound = 127
		after := next.Fixing()
		if failure.Run.Exit == notFound {
			after = next.Installing()
		}
		return nil, c.problem(failed, after, "%s failed for %s (%s)", job, failure.By, why)
	}
	conforming := only(runs, func(r record.Record) bool { return c.departure(r) == "" })
	if pass := latest(only(conforming, c.trusted)); pass != nil {
		return pass, nil
	}
	switch {
	case len(conforming) > 0:
		return nil, c.problem(missing, next.Signing(), "the pass of %s is not signed by a listed key", job)
	case len(runs) > 0:
		return nil, c.problem(missing, next, "the pass of %s does not count: %s", job, c.departure(*latest(runs)))
	case len(c.runs(job)) > 0:
		return nil, c.problem(missing, next, "the pass of %s was withdrawn by a later run that did not finish", job)
	}
	return nil, c.problem(missing, next, "no pass of %s is recorded", job)
}

// countFell says so if the pass ran fewer tests than the merge base's did.
func (c Runs) countFell(pass record.Record) string {
	base := c.MergeBase()
	if base == "" {
		return ""
	}
	before := 0
	// Withdrawn passes count too: taking one away must not lower the bar.
	for _, r := range c.history.Notes(base)[base].Records {
		if r.Kind == record.KindTest && r.Result == record.Pass &&
			r.Run.CommandID() == pass.Run.CommandID() && r.Run.CountREID() == pass.Run.CountREID() {
			before = max(before, r.Run.Tests)
		}
	}
	if pass.Run.Tests >= before {
		return ""
	}
	return fmt.Sprintf("the test count fell from %d on %s to %d", before, record.Short(base), pass.Run.Tests)
}
