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
	s, err := newSite(ctx, g, c, g.Repo().Root)
	if err != nil {
		return nil, err
	}
	if opts.Fix {
		if err := s.runFixes(ctx, c.Policy.Checks); err != nil {
			return nil, err
		}
	}
	var jobs []Job
	if !opts.SkipChecks {
		if jobs, err = s.executeChecks(ctx, c, c.Policy.Checks); err != nil {
			return nil, err
		}
	}
	if opts.SkipTests || slices.ContainsFunc(jobs, failed) {
		return jobs, nil
	}
	plans := draftSuites(g, c.Policy.AllSuites(), opts.Test)
	if err := settleSuites(g, plans); err != nil {
		return jobs, err
	}
	tests, err := s.runSuites(ctx, plans, func(error) {})
	return append(jobs, tests...), err
}
