package gate

import (
	"context"

	"golang.org/x/sync/errgroup"

	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/runner/diagnostic"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

const checksAtOnce = 8

// runChecks runs the checks side by side and records them together.
func (g *Gate) runChecks(ctx context.Context, c *verdict.Case, checks []policy.Check, w *workspace) ([]report.Job, error) {
	release, err := g.holdWorkTree(ctx, w)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := g.prepare(ctx, w, c.Policy.Test); err != nil {
		return nil, err
	}
	jobs, err := g.executeChecks(ctx, c, checks, w.dir)
	if err != nil {
		return nil, err
	}
	for i := range jobs {
		jobs[i].Run.Isolated = w.private
		jobs[i].Replaces = c.Replaced(jobs[i].Record)
	}
	if err := g.conclude(ctx, w, jobs); err != nil {
		return nil, err
	}
	return jobs, nil
}

func (g *Gate) executeChecks(ctx context.Context, c *verdict.Case, checks []policy.Check, dir string) ([]report.Job, error) {
	jobs := make([]report.Job, len(checks))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(checksAtOnce)
	for i, check := range checks {
		r := record.Record{Kind: record.KindCheck, Run: &record.Run{Name: check.Name, Command: check.Command}}
		group.Go(func() (err error) {
			if check.Name == policy.CommitsCheck {
				jobs[i], err = g.checkCommits(ctx, c, r)
				return err
			}
			var summary diagnostic.Summary
			jobs[i], err = g.execute(ctx, r, dir, check.Timeout, &summary)
			for _, file := range summary.Files() {
				jobs[i].Files = append(jobs[i].Files, report.FileTally(file))
			}
			return err
		})
	}
	return jobs, group.Wait()
}
