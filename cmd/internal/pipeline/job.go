package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/workspace"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/job"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

const defaultJobTimeout = time.Hour

// Job is a finished test or check.
type Job struct {
	record.Record
	Log   string      `json:"log,omitempty"`
	Tail  string      `json:"tail,omitempty"` // of a failure's output
	Files []FileTally `json:"files,omitempty"`
}

// FileTally counts the diagnostics that a check printed about one file.
type FileTally struct {
	Path     string `json:"path"`
	Errors   int    `json:"errors"`
	Warnings int    `json:"warnings"`
}

// Passed reports whether the job passed.
func (j Job) Passed() bool { return j.Result == record.Pass }

// execute runs the command of a test or check record in dir and fills in how it went.
func execute(ctx context.Context, g *gate.Gate, r record.Record, dir string, timeout policy.Duration, judge io.Writer) (Job, error) {
	log, err := state.CreateDated(g.Repo().CommonDir, "logs", fmt.Sprintf("%s-%s-*.log", record.Short(g.Commit()), r.Kind))
	if err != nil {
		return Job{}, err
	}
	defer log.Close()
	run := *r.Run
	step := g.Console().Start(cmp.Or(run.Name, string(r.Kind)), "running "+run.Command)
	defer step.Done()
	limit := cmp.Or(time.Duration(timeout), defaultJobTimeout)
	outcome, err := job.Run(ctx, job.Spec{Command: run.Command, Dir: dir, Timeout: limit, Log: log, Judge: judge, Progress: step.Update})
	if err != nil {
		return Job{}, fmt.Errorf("run %s: %w", run.Command, err)
	}
	run.Exit, run.Took = outcome.Exit, outcome.Took
	if outcome.TimedOut {
		run.Why = fmt.Sprintf("timed out after %s; the policy's timeout setting allows more", limit)
	}
	r.Run, r.Result = &run, record.Pass
	if outcome.Exit != 0 {
		r.Result = record.Fail
	}
	return Job{Record: r, Log: log.Name(), Tail: outcome.Tail}, nil
}

// runHelper runs a setup or fix command, which is no evidence and must succeed.
func runHelper(ctx context.Context, g *gate.Gate, name, command, dir string, timeout policy.Duration) error {
	helper := record.Record{Kind: record.KindCheck, Run: &record.Run{Name: name, Command: command}}
	result, err := execute(ctx, g, helper, dir, timeout, io.Discard)
	if err == nil && !result.Passed() {
		err = hint.Errorf("%s failed (%s): %s", name, cmp.Or(result.Run.Why, fmt.Sprintf("exit %d", result.Run.Exit)), command).
			Next("%s\nfull log: %s", result.Tail, result.Log)
	}
	return err
}

// runSetup runs the policy's setup command once in a private checkout.
func runSetup(ctx context.Context, g *gate.Gate, w *workspace.Workspace, rules policy.Test) error {
	if !w.Private || w.Prepared || rules.Setup == "" {
		return nil
	}
	w.Prepared = true
	return runHelper(ctx, g, "setup", rules.Setup, w.Dir, rules.Timeout)
}

// recordJobs records finished jobs, unless the files changed under them.
func recordJobs(ctx context.Context, g *gate.Gate, w *workspace.Workspace, jobs []Job) error {
	if err := w.Verify(ctx); err != nil {
		return err
	}
	records := make([]record.Record, len(jobs))
	for i, finished := range jobs {
		records[i] = finished.Record
	}
	stored, err := g.Recorder().Record(ctx, records...)
	if err != nil {
		return &gate.Unrecorded{Result: jobs, Err: err}
	}
	for i := range stored {
		if jobs[i].Record = stored[i]; jobs[i].Passed() {
			jobs[i].Tail = ""
		}
	}
	return nil
}

func failed(job Job) bool { return !job.Passed() }

// holdWorkTree makes commands that run in place take turns: they share its build output.
func holdWorkTree(ctx context.Context, g *gate.Gate, w *workspace.Workspace) (release func(), err error) {
	if w.Private {
		return func() {}, nil
	}
	return g.Lock(ctx, "tree-"+g.Repo().HashObject("blob", []byte(g.Repo().GitDir))[:8], "another run in this work tree")
}
