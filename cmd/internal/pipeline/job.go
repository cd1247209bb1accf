package pipeline

import (
	"context"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/workspace"
	"example.com/git-twoengines/verdict/record"
)

// Job is a finished test or check.
type Job struct {
	record.Record
	Log   string      `json:"log,omitempty"`
	Tail  string      `json:"tail,omitempty"` // of a failure's output
	Files []FileTally `json:"files,omitempty"`

	missing string // the program that its command did not find
}

// FileTally counts the diagnostics that a check printed about one file.
type FileTally struct {
	Path     string `json:"path"`
	Errors   int    `json:"errors"`
	Warnings int    `json:"warnings"`
}

// Passed reports whether the job passed.
func (j Job) Passed() bool { return j.Result == record.Pass }

// recordJobs records finished jobs, unless the files changed under them.
func recordJobs(ctx context.Context, g *gate.Gate, w *workspace.Workspace, jobs []Job) error {
	if len(jobs) == 0 {
		return nil
	}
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
		jobs[i].Record = stored[i]
		if jobs[i].Passed() {
			jobs[i].Tail = ""
		} else {
			keepFailure(g, jobs[i])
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
