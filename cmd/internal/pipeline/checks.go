package pipeline

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/workspace"
	"example.com/git-twoengines/runner/diagnostic"
	"example.com/git-twoengines/runner/job"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

const checksAtOnce = 8

// runChecks runs the checks side by side and records them together.
func runChecks(
	ctx context.Context, g *gate.Gate, c *verdict.Case, checks []policy.Check, w *workspace.Workspace,
) ([]Job, error) {
	b := &batch{workspace: w, change: changeOf(g, c)}
	defer batches{b}.release()
	if !w.Private {
		if err := b.leaveOutExtras(ctx, g, record.KindCheck); err != nil {
			return nil, err
		}
	}
	release, err := holdWorkTree(ctx, g, b.workspace)
	if err != nil {
		return nil, err
	}
	defer release()
	if b.site, err = newSite(ctx, g, c, b.workspace.Dir); err != nil {
		return nil, err
	}
	if err := b.runSetup(ctx, b.workspace, c.Policy.Test); err != nil {
		return nil, withCorrection(g, verdict.CheckJob(checks[0].Name), err)
	}
	if err := b.lendFolders(); err != nil {
		return nil, err
	}
	jobs, err := b.executeChecks(ctx, c, checks)
	if err != nil {
		return nil, err
	}
	jobs, missingErr := b.settle(ctx, jobs)
	for i := range jobs {
		jobs[i].Run.Isolated = w.Private
		jobs[i].Replaces = c.Runs().Replaced(jobs[i].Record)
	}
	if err := recordJobs(ctx, g, b.workspace, jobs); err != nil {
		return nil, errors.Join(missingErr, err)
	}
	return jobs, missingErr
}

func (s site) executeChecks(ctx context.Context, c *verdict.Case, checks []policy.Check) ([]Job, error) {
	jobs := make([]Job, len(checks))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(checksAtOnce)
	for i, check := range checks {
		r := record.Record{Kind: record.KindCheck, Run: &record.Run{Name: check.Name, Command: check.Command}}
		group.Go(func() (err error) {
			if check.Name == policy.CommitsCheck {
				jobs[i], err = checkCommits(ctx, s.gate, c, r)
				return err
			}
			jobs[i], err = s.runCheck(ctx, r, check)
			return err
		})
	}
	return jobs, group.Wait()
}

func (s site) runCheck(ctx context.Context, r record.Record, check policy.Check) (Job, error) {
	var summary diagnostic.Summary
	var refusal string
	start := func(ctx context.Context, spec job.Spec) (outcome job.Outcome, err error) {
		spec.Judge = &summary
		outcome, refusal, err = job.Check(ctx, spec)
		return outcome, err
	}
	finished, err := s.execute(ctx, r, check.Command, check.Timeout, start)
	if err != nil {
		return Job{}, err
	}
	if !finished.Passed() {
		finished.missing = missingProgram(finished)
	} else if refusal != "" {
		finished.Result, finished.Run.Why = record.Fail, refusal
	}
	for _, file := range summary.Files() {
		finished.Files = append(finished.Files, FileTally(file))
	}
	return finished, nil
}
