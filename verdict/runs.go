package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// Job is one command that must pass: a suite of tests, or a check.
type Job struct {
	Kind record.Kind
	Name string
}

// Tests is the job of the test command.
func Tests() Job { return SuiteJob("") }

// SuiteJob is the job of a suite.
func SuiteJob(name string) Job { return Job{Kind: record.KindTest, Name: name} }

// CheckJob is the job of a named check.
func CheckJob(name string) Job { return Job{Kind: record.KindCheck, Name: name} }

func (j Job) String() string {
	switch {
	case j.Kind == record.KindCheck:
		return "the check " + j.Name
	case j.Name != "":
		return "the suite " + j.Name
	}
	return "the tests"
}

// Checks lists the checks that the policy asks of this range.
func (c *Case) Checks() []policy.Check {
	var checks []policy.Check
	builtIn, on := c.Policy.Commits.Check()
	if on {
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
	partial := !c.atOrBeforeMergeBase(r.Base)
	switch {
	case partial && r.Kind == record.KindCheck && r.Run.Name == policy.CommitsCheck:
		return "it covered only some of the commits"
	case partial:
		return "its TWOENGINES_BASE left out some of the commits"
	case r.Kind == record.KindTest:
		suite, _ := c.Policy.Suite(r.Run.Name)
		return suite.Departure(*r.Run)
	}
	command := c.Policy.CheckCommand(r.Run.Name)
	if command != "" && record.DigestOf(command) != r.Run.CommandID() {
		return policy.Difference("command", r.Run.Command, r.Run.CommandID(), command)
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
		return by.Result != record.Withdrawn && c.supersedes(by, failure) && c.trusted(by) &&
			(!failure.Run.Failures || c.reranTests(by, failure))
	})
}

// reranTests reports whether a run shows that the tests which a runner reported as failing now pass.
func (c Runs) reranTests(by, failure record.Record) bool {
	suite, _ := c.Policy.Suite(by.Run.Name)
	ofPolicy := suite.Command != "" && c.departure(by) == ""
	return by.Result == record.Pass && (ofPolicy || by.Run.Repeats(*failure.Run))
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
	missing, next := NoTests, advice.Test
	if job.Kind == record.KindCheck {
		missing, next = NoCheck, advice.Run
	} else if !c.Policy.NamesTests() {
		next = advice.NameTest
	}
	failure := c.Failure(job)
	if failure != nil {
		return nil, c.failed(job, *failure, next)
	}
	runs := c.standingRuns(job)
	conforming := only(runs, func(r record.Record) bool { return c.departure(r) == "" })
	pass := latest(only(conforming, c.trusted))
	if pass != nil {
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

// Failure returns a FAIL of the job that still stands, or nil. One with failing tests comes first.
func (c Runs) Failure(job Job) *record.Record {
	failures := only(c.standingRuns(job), func(r record.Record) bool { return r.Result == record.Fail })
	return cmp.Or(latest(only(failures, func(r record.Record) bool { return r.Run.Failures })), latest(failures))
}

func (c Runs) failed(job Job, failure record.Record, next advice.Action) *Problem {
	code, run := TestsFailed, failure.Run
	if job.Kind == record.KindCheck {
		code = CheckFailed
	}
	why := cmp.Or(run.Why, fmt.Sprintf("exit %d", run.Exit))
	p := c.problem(code, next.Fixing(), "%s failed for %s (%s)", job, failure.By, why)
	switch {
	case c.Corrected(job):
		p.Next = advice.Textf("%s\n%s", p.Next, advice.UseCorrectedPolicy.On(c.Subject))
	case run.Failures && !c.Policy.NamesTests() && run.Command != "":
		p.What += "; only a pass of the same command, with no fewer tests, replaces that"
		p.Next = advice.Textf("%s --command %s", advice.Test.Fixing().On(c.Subject), display.ShellWord(run.Command))
	}
	return p
}

// Corrected reports whether the commit's own policy runs the job otherwise than the policy that judges it.
func (c Runs) Corrected(job Job) bool {
	own := c.history.Policy(c.Commit)
	commands := func(p policy.Policy) [2]string {
		if job.Kind == record.KindTest {
			suite, _ := p.Suite(job.Name)
			return [2]string{suite.Command, suite.Setup}
		}
		return [2]string{p.CheckCommand(job.Name), p.Test.Setup}
	}
	old := commands(c.Policy.Policy)
	return own.Err == nil && old[0] != "" && old != commands(own.Policy)
}
