package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/cmd/internal/workspace"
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
func Test(ctx context.Context, g *gate.Gate, opts TestOptions) (Job, error) {
	c, err := withdrawPass(ctx, g)
	if err != nil {
		return Job{}, err
	}
	plan, err := planTest(g, c, opts)
	if err != nil {
		return Job{}, err
	}
	if err := g.Recorder().Ready(ctx); err != nil {
		return Job{}, err
	}
	w, err := g.Workspace(ctx, plan.record.Run.Isolated)
	if err != nil {
		return Job{}, err
	}
	defer w.Release()
	return runTest(ctx, g, plan, w)
}

func withdrawPass(ctx context.Context, g *gate.Gate) (*verdict.Case, error) {
	return g.Recorder().Withdraw(ctx, record.Record{Kind: record.KindTest, Run: &record.Run{}},
		func(c *verdict.Case) []record.Record { return c.Runs().Passes(verdict.Tests()) })
}

func planTest(g *gate.Gate, c *verdict.Case, opts TestOptions) (*testPlan, error) {
	if problem := c.PolicyProblem(); problem != nil {
		return nil, problem
	}
	rules := c.Policy.Test
	run := record.Run{
		Command: strings.TrimSpace(cmp.Or(opts.Command, rules.Command)), CountRE: cmp.Or(opts.CountRE, rules.CountRE),
		MinTests: rules.Minimum(), Isolated: rules.Isolate || !g.InPlace(),
	}
	minimum := opts.MinTests
	if rules.Command == "" { // personal settings would only make a pass that does not count
		run.Command, run.CountRE = settings.Get(g.Repo().Config, run.Command, "command"), settings.Get(g.Repo().Config, run.CountRE, "count-re")
		minimum = settings.Get(g.Repo().Config, minimum, "min-tests")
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
		g.Console().Notef("warning: this run will be recorded but will not count: %s", departure)
	}
	g.Recorder().WarnUnlessSigning()
	plan := &testPlan{record: record.Record{Kind: record.KindTest, Run: &run}, rules: rules, counter: counter}
	plan.record.Replaces = c.Runs().Replaced(plan.record)
	return plan, g.History().Err()
}

// runTest returns the job even when the run is void, so that its output can be shown.
func runTest(ctx context.Context, g *gate.Gate, plan *testPlan, w *workspace.Workspace) (Job, error) {
	release, err := holdWorkTree(ctx, g, w)
	if err != nil {
		return Job{}, err
	}
	defer release()
	if err := runSetup(ctx, g, w, plan.rules); err != nil {
		return Job{}, err
	}
	finished, err := executeTest(ctx, g, plan, w.Dir)
	if err != nil {
		return finished, err
	}
	jobs := []Job{finished}
	if err = recordJobs(ctx, g, w, jobs); errors.Is(err, gate.ErrUnrecorded) {
		return Job{}, err // the error holds it
	}
	return jobs[0], err
}

func executeTest(ctx context.Context, g *gate.Gate, plan *testPlan, dir string) (Job, error) {
	finished, err := execute(ctx, g, plan.record, dir, plan.rules.Timeout, plan.counter)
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
