package gate

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/runner/job"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

const defaultJobTimeout = time.Hour

// execute runs the command of a test or check record in dir and fills in how it went.
func (g *Gate) execute(ctx context.Context, r record.Record, dir string, timeout policy.Duration, judge io.Writer) (report.Job, error) {
	log, err := g.createDated("logs", fmt.Sprintf("%s-%s-*.log", record.Short(g.Question.Commit), r.Kind))
	if err != nil {
		return report.Job{}, err
	}
	defer log.Close()
	run := *r.Run
	step := g.console.Start(cmp.Or(run.Name, string(r.Kind)), "running "+run.Command)
	defer step.Done()
	limit := cmp.Or(time.Duration(timeout), defaultJobTimeout)
	outcome, err := job.Run(ctx, job.Spec{Command: run.Command, Dir: dir, Timeout: limit, Log: log, Judge: judge, Progress: step.Update})
	if err != nil {
		return report.Job{}, fmt.Errorf("run %s: %w", run.Command, err)
	}
	run.Exit, run.Took = outcome.Exit, outcome.Took
	if outcome.TimedOut {
		run.Why = fmt.Sprintf("timed out after %s; the policy's timeout setting allows more", limit)
	}
	r.Run, r.Result = &run, record.Pass
	if outcome.Exit != 0 {
		r.Result = record.Fail
	}
	return report.Job{Record: r, Log: log.Name(), Tail: outcome.Tail}, nil
}

// chore runs a setup or fix command, which is no evidence and must succeed.
func (g *Gate) chore(ctx context.Context, name, command, dir string, timeout policy.Duration) error {
	chore := record.Record{Kind: record.KindCheck, Run: &record.Run{Name: name, Command: command}}
	result, err := g.execute(ctx, chore, dir, timeout, io.Discard)
	if err == nil && !result.Passed() {
		err = hint.Errorf("%s failed (%s): %s", name, cmp.Or(result.Run.Why, fmt.Sprintf("exit %d", result.Run.Exit)), command).
			Next("%s\nfull log: %s", result.Tail, result.Log)
	}
	return err
}

// prepare runs the policy's setup command once in a private checkout.
func (g *Gate) prepare(ctx context.Context, w *workspace, rules policy.Test) error {
	if !w.private || w.prepared || rules.Setup == "" {
		return nil
	}
	w.prepared = true
	return g.chore(ctx, "setup", rules.Setup, w.dir, rules.Timeout)
}

// conclude records finished jobs, unless the files changed under them.
func (g *Gate) conclude(ctx context.Context, w *workspace, jobs []report.Job) error {
	if err := w.verify(ctx); err != nil {
		return err
	}
	records := make([]record.Record, len(jobs))
	for i, finished := range jobs {
		records[i] = finished.Record
	}
	stored, err := g.Record(ctx, records...)
	if err != nil {
		return g.unrecorded(err, func(p report.Printer) {
			for _, finished := range jobs {
				p.Job(finished)
				p.Tail(finished)
			}
		})
	}
	for i := range stored {
		if jobs[i].Record = stored[i]; jobs[i].Passed() {
			jobs[i].Tail = ""
		}
	}
	return nil
}

func failed(job report.Job) bool { return !job.Passed() }
