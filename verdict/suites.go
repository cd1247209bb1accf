package verdict

import (
	"slices"

	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// Suites lists the suites that must pass: those that the range needs, and any that is known to fail.
func (c Runs) Suites() []policy.Suite {
	needed := c.Policy.SuitesFor(func() []string { return c.history.Changed(c.MergeBase(), c.Commit) })
	return slices.DeleteFunc(slices.Clone(c.Policy.AllSuites()), func(suite policy.Suite) bool {
		isNeeded := slices.ContainsFunc(needed, func(other policy.Suite) bool { return other.Name == suite.Name })
		if isNeeded {
			return false
		}
		failure := c.Failure(SuiteJob(suite.Name))
		return failure == nil || c.past && failure.Tip == c.Commit // that one ran after the merge
	})
}

func (d *Decision) decideTests(c *Case) {
	suites := c.Runs().Suites()
	d.TestsSkipped = len(suites) == 0
	for _, suite := range suites {
		pass, p := c.Runs().Passed(SuiteJob(suite.Name))
		d.Refuse(p)
		if pass == nil {
			continue
		}
		d.Suites = append(d.Suites, *pass)
		if pass.Run.Flaky {
			d.Notices = append(d.Notices, "flaky: "+SuiteJob(suite.Name).String()+" failed, then passed on a retry")
		}
		switch fell := c.Runs().countFell(suite, *pass); {
		case fell == "" && suite.Ratchet && c.Runs().lacksBaseline(*pass.Run):
			d.Notices = append(d.Notices, "the ratchet has nothing to compare with: "+
				record.Short(c.MergeBase())+" has no counted pass of "+SuiteJob(suite.Name).String())
		case fell == "":
		case suite.Ratchet && c.Source != WaivedPolicy:
			d.Refuse(c.problem(FewerTests, advice.RestoreTests, "%s", fell))
		default:
			d.Notices = append(d.Notices, fell)
		}
	}
	if len(suites) > 0 && len(d.Suites) == len(suites) {
		d.Test = &d.Suites[0]
	}
}

// Flaky reports whether a suite passed only on a retry.
func (d *Decision) Flaky() bool {
	return slices.ContainsFunc(d.Suites, func(pass record.Record) bool { return pass.Run.Flaky })
}

// refuseLaterFailures is for the tip of a target that no remote has. Nobody else
// has the commit yet, so a test that fails after the merge still speaks against it.
func (d *Decision) refuseLaterFailures(c *Case) {
	jobs := map[Job]bool{}
	for _, r := range c.notes[c.Commit].Records {
		if r.Run == nil || r.Result != record.Fail || r.Tip != c.Commit {
			continue
		}
		job := Job{Kind: r.Kind, Name: r.Run.Name}
		if !jobs[job] && c.Runs().Failure(job) != nil {
			_, problem := c.Runs().Passed(job)
			d.Refuse(problem)
			d.FailedSinceMerge = true
			d.Test, d.Suites, d.TestsSkipped = nil, []record.Record{}, false
		}
		jobs[job] = true
	}
}
