package gate

import (
	"context"
	"slices"

	"example.com/git-twoengines/cmd/internal/report"
)

// RunUnrecorded runs the steps before a review on the files as they are, dirty or
// not, and records nothing. It stops after the first step with a failure.
func (g *Gate) RunUnrecorded(ctx context.Context, opts RunOptions) ([]report.Job, error) {
	c, err := g.Case()
	if err != nil {
		return nil, err
	}
	if opts.Fix {
		if err := g.fix(ctx, c.Policy.Checks); err != nil {
			return nil, err
		}
	}
	var jobs []report.Job
	if !opts.SkipChecks {
		if jobs, err = g.executeChecks(ctx, c, c.Policy.Checks, g.Repo.Root); err != nil {
			return nil, err
		}
	}
	if opts.SkipTests || slices.ContainsFunc(jobs, failed) {
		return jobs, nil
	}
	plan, err := g.planTest(ctx, c, opts.Test)
	if err != nil {
		return jobs, err
	}
	tests, err := g.executeTest(ctx, plan, g.Repo.Root)
	if err != nil {
		return jobs, err
	}
	return append(jobs, tests), nil
}
