package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/runner/testcount"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// TestOptions override the policy. They are text because even a bad number is
// refused only after the earlier pass is withdrawn.
type TestOptions struct {
	Command, CountRE, MinTests string
}

// testPlan is a test run that is ready to start.
type testPlan struct {
	record  record.Record
	rules   policy.Test
	counter *testcount.Counter
}

// Test runs the tests on the commit and records the result.
func (g *Gate) Test(ctx context.Context, opts TestOptions) (report.Job, error) {
	c, err := g.withdrawPass(ctx)
	if err != nil {
		return report.Job{}, err
	}
	plan, err := g.planTest(ctx, c, opts)
	if err != nil {
		return report.Job{}, err
	}
	w, err := g.openWorkspace(ctx, plan.record.Run.Isolated)
	if err != nil {
		return report.Job{}, err
	}
	defer w.release()
	return g.runTest(ctx, plan, w)
}

func (g *Gate) withdrawPass(ctx context.Context) (*verdict.Case, error) {
	return g.withdraw(ctx, record.Record{Kind: record.KindTest, Run: &record.Run{}},
		func(c *verdict.Case) []record.Record { return c.Passes(verdict.Tests()) })
}

func (g *Gate) planTest(ctx context.Context, c *verdict.Case, opts TestOptions) (*testPlan, error) {
	if problem := c.PolicyProblem(); problem != nil {
		return nil, problem
	}
	rules := c.Policy.Test
	run := record.Run{
		Command: strings.TrimSpace(cmp.Or(opts.Command, rules.Command)), CountRE: cmp.Or(opts.CountRE, rules.CountRE),
		MinTests: rules.Minimum(), Isolated: rules.Isolate || !g.inPlace(),
	}
	minimum := opts.MinTests
	if rules.Command == "" { // personal settings would only make a pass that does not count
		run.Command, run.CountRE = g.setting(run.Command, "command"), g.setting(run.CountRE, "count-re")
		minimum = g.setting(minimum, "min-tests")
	}
	if run.Command == "" {
		return nil, hint.Errorf("no test command is set").
			Next("Pass --command 'make test' (or GATE_CMD), or commit it as test.command in %s, which git twoengines init starts for you", policy.FileName)
	}
	if minimum != "" {
		var err error
		if run.MinTests, err = strconv.Atoi(strings.TrimSpace(minimum)); err != nil {
			return nil, fmt.Errorf("--min-tests (GATE_MIN_TESTS) is %q; give a whole number, or 0 to switch the count check off", minimum)
		}
	}
	if run.Isolated {
		run.Setup = rules.Setup
	}
	counter, err := testcount.New(testcount.Settings{CountRE: run.CountRE, MinTests: run.MinTests})
	if err != nil {
		return nil, err
	}
	if departure := rules.Departure(run); departure != "" {
		g.console.Notef("warning: this run will be recorded but will not count: %s", departure)
	}
	g.warnUnlessSigning()
	plan := &testPlan{record: record.Record{Kind: record.KindTest, Run: &run}, rules: rules, counter: counter}
	plan.record.Replaces = c.Replaced(plan.record)
	return plan, errors.Join(g.History.Err(), g.ensureWritable(ctx))
}

// runTest returns the job even when the run is void, so that its output can be shown.
func (g *Gate) runTest(ctx context.Context, plan *testPlan, w *workspace) (report.Job, error) {
	release, err := g.holdWorkTree(ctx, w)
	if err != nil {
		return report.Job{}, err
	}
	defer release()
	if err := g.prepare(ctx, w, plan.rules); err != nil {
		return report.Job{}, err
	}
	finished, err := g.executeTest(ctx, plan, w.dir)
	if err != nil {
		return finished, err
	}
	jobs := []report.Job{finished}
	if err = g.conclude(ctx, w, jobs); errors.Is(err, errUnrecorded) {
		return report.Job{}, err // it has been shown
	}
	return jobs[0], err
}

func (g *Gate) executeTest(ctx context.Context, plan *testPlan, dir string) (report.Job, error) {
	finished, err := g.execute(ctx, plan.record, dir, plan.rules.Timeout, plan.counter)
	if err != nil {
		return finished, err
	}
	count := plan.counter.Finish()
	finished.Run.Tests = count.Tests
	if finished.Passed() && count.Refusal != "" {
		finished.Result, finished.Run.Why = record.Fail, count.Refusal
	}
	return finished, nil
}
