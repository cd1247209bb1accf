package pipeline

import (
	"context"
	"fmt"
	"slices"

	"example.com/git-twoengines/runner/job"
	"example.com/git-twoengines/runner/testcount"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// runSuite runs a suite, and again while it fails and has retries left.
func (s site) runSuite(ctx context.Context, plan suitePlan) (Job, error) {
	last, err := s.attempt(ctx, plan)
	for retry := 1; err == nil && !last.Passed() && last.missing == "" && retry <= plan.suite.Retries; retry++ {
		s.gate.Console().Notef("%s failed; trying again (%d of %d). Its log: %s",
			plan.job(), retry, plan.suite.Retries, last.Log)
		var next Job
		if next, err = s.attempt(ctx, plan); err != nil {
			return Job{}, err
		}
		switch {
		case !last.Run.Failures, next.Passed() && next.Run.Repeats(*last.Run):
			last = next
			last.Run.Flaky = last.Passed()
		case next.Passed():
			last.Run.Why = fmt.Sprintf("a retry passed, but ran only %d of the %s",
				next.Run.Tests, display.Count(last.Run.Tests, "test"))
		}
	}
	return last, err
}

// attempt runs a suite once and judges its output.
func (s site) attempt(ctx context.Context, plan suitePlan) (Job, error) {
	var count testcount.Result
	start := func(ctx context.Context, spec job.Spec) (outcome job.Outcome, err error) {
		outcome, count, err = job.Test(ctx, spec, plan.counting)
		return outcome, err
	}
	finished, err := s.execute(ctx, plan.record, plan.command, plan.suite.Timeout, start)
	if err != nil {
		return Job{}, err
	}
	finished.Run.Tests, finished.Run.Failures = count.Tests, count.Failed
	if !count.Failed && (finished.Run.Exit != 0 || count.Tests == 0) {
		finished.missing = missingProgram(finished)
	}
	if finished.Passed() && count.Refusal != "" {
		finished.Result, finished.Run.Why = record.Fail, count.Refusal
	}
	return finished, nil
}

// reportsOf says which test reports are a suite's own when several run in one folder: those that only its paths match.
func reportsOf(plan suitePlan, all []suitePlan) func(path string) bool {
	claims := func(p suitePlan, path string) bool { return p.suite.Paths.Matcher()(path) }
	return func(path string) bool {
		return claims(plan, path) && !slices.ContainsFunc(all, func(other suitePlan) bool {
			return other.suite.Name != plan.suite.Name && claims(other, path)
		})
	}
}
