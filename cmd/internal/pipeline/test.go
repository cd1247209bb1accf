package pipeline

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/policy"
)

// Test runs the named suites, or else those that the range needs, and records
// the results. Beside an error it returns the jobs that ended: those without an ID are void.
func Test(ctx context.Context, g *gate.Gate, opts TestOptions, names []string) ([]Job, error) {
	c, err := g.Case()
	if err != nil {
		return nil, err
	}
	suites, err := chooseSuites(c, names)
	if err != nil || len(suites) == 0 {
		return nil, errors.Join(err, g.History().Err())
	}
	jobs, err := runPlans(ctx, g, draftSuites(g, suites, opts))
	corrected := func(job Job) bool { return failed(job) && c.Runs().Corrected(verdict.SuiteJob(job.Run.Name)) }
	if slices.ContainsFunc(jobs, corrected) {
		g.Console().Notef("note: %s", advice.UseCorrectedPolicy.On(c.Subject))
	}
	return jobs, err
}

func runPlans(ctx context.Context, g *gate.Gate, plans []suitePlan) ([]Job, error) {
	if err := withdrawPasses(ctx, g, plans); err != nil {
		return nil, err
	}
	if err := settleSuites(g, plans); err != nil {
		return nil, err
	}
	if err := g.Recorder().Ready(ctx); err != nil {
		return nil, err
	}
	if err := makeBaselines(ctx, g, plans); err != nil {
		return nil, err
	}
	w, err := g.Workspace(ctx, !slices.ContainsFunc(plans, inPlace))
	if err != nil {
		return nil, err
	}
	defer w.Release()
	batches, err := openBatches(ctx, g, plans, w)
	defer batches.release()
	if err != nil {
		return nil, err
	}
	return batches.run(ctx, func(error) {})
}

// TestResult is what Test did. It starts with the first job that failed, or else with the first.
type TestResult struct {
	*Job
	Suites  []Job `json:"suites"`
	Skipped bool  `json:"tests_skipped"`
}

// SumUp gives the result of the jobs that Test returned.
func SumUp(jobs []Job) TestResult {
	if len(jobs) == 0 {
		return TestResult{Suites: []Job{}, Skipped: true}
	}
	return TestResult{Job: &jobs[max(0, slices.IndexFunc(jobs, failed))], Suites: jobs}
}

func neededSuites(c *verdict.Case) []policy.Suite {
	if len(c.Damaged()) > 0 { // the lost line may have been a FAIL of any of them
		return c.Policy.AllSuites()
	}
	return c.Runs().Suites()
}

func chooseSuites(c *verdict.Case, names []string) ([]policy.Suite, error) {
	if len(names) == 0 {
		return neededSuites(c), nil
	}
	var known []string
	for _, suite := range c.Policy.Suites {
		known = append(known, suite.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, hint.Errorf("the policy has no suite %q", name).
				Next("Leave out --suite, or name a [[suite]] of %s: %s", policy.FileName, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(c.Policy.Suites), func(suite policy.Suite) bool {
		return !slices.Contains(names, suite.Name)
	}), nil
}

// run runs every suite at once. It calls stop as soon as one of them cannot pass.
func (all batches) run(ctx context.Context, stop func(cause error)) ([]Job, error) {
	jobs, errs := make([][]Job, len(all)), make([]error, len(all))
	var group sync.WaitGroup
	for i, b := range all {
		group.Go(func() {
			jobs[i], errs[i] = b.run(ctx, stop)
			if errs[i] != nil {
				stop(errNoTestResult)
			}
		})
	}
	group.Wait()
	return slices.Concat(jobs...), errors.Join(errs...)
}

// run records the suites together: until the last one ends, its files would make the others void.
func (b *batch) run(ctx context.Context, stop func(cause error)) ([]Job, error) {
	release, err := holdWorkTree(ctx, b.gate, b.workspace)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := b.prepare(ctx); err != nil {
		return nil, err
	}
	jobs, runErr := b.runSuites(ctx, b.plans, stop)
	if ctx.Err() != nil {
		return nil, errors.Join(runErr, context.Cause(ctx))
	}
	jobs, missingErr := b.settle(ctx, jobs)
	err = recordJobs(ctx, b.gate, b.workspace, jobs)
	if errors.Is(err, gate.ErrUnrecorded) {
		jobs = nil // the error holds them
	}
	return jobs, errors.Join(runErr, missingErr, err)
}

// runSuites returns the jobs that ended.
func (s site) runSuites(ctx context.Context, plans []suitePlan, stop func(cause error)) ([]Job, error) {
	jobs, errs := make([]Job, len(plans)), make([]error, len(plans))
	var group sync.WaitGroup
	for i, plan := range plans {
		if len(plans) > 1 {
			plan.counting.Owns = reportsOf(plan, plans)
		}
		group.Go(func() {
			jobs[i], errs[i] = s.runSuite(ctx, plan)
			if errs[i] != nil || jobs[i].missing != "" {
				stop(errNoTestResult)
			} else if !jobs[i].Passed() {
				stop(errTestsFailed)
			}
		})
	}
	group.Wait()
	return slices.DeleteFunc(jobs, func(job Job) bool { return job.Run == nil }), errors.Join(errs...)
}
