package pipeline

import (
	"context"
	"slices"

	"example.com/git-twoengines/cmd/internal/gate"
)

// RunUnrecorded runs the steps before a review on the files as they are, dirty or
// not, and records nothing. It stops after the first step with a failure.
func RunUnrecorded(ctx context.Context, g *gate.Gate, opts Options) ([]Job, error) {
	c, err := g.Case()
	if err != nil {
		return nil, err
	}
	if opts.Fix {
		if err := runFixes(ctx, g, c.Policy.Checks); err != nil {
			return nil, err
		}
	}
	var jobs []Job
	if !opts.SkipChecks {
		if jobs, err = executeChecks(ctx, g, c, c.Policy.Checks, g.Repo().Root); err != nil {
			return nil, err
		}
	}
	if opts.SkipTests || slices.ContainsFunc(jobs, failed) {
		return jobs, nil
	}
	plan, err := planTest(g, c, opts.Test)
	if err != nil {
		return jobs, err
	}
	tests, err := executeTest(ctx, g, plan, g.Repo().Root)
	if err != nil {
		return jobs, err
	}
	return append(jobs, tests), nil
}
