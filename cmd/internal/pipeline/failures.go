package pipeline

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// failuresFolder holds each failed job by its record's id, since a record has no output.
const failuresFolder = "failures"

// keepFailure may fail: the job is then run again when its output is needed.
func keepFailure(g *gate.Gate, job Job) {
	file, err := state.CreateDated(g.Repo().CommonDir, failuresFolder, job.ID+"-*.json")
	if err == nil {
		_ = json.NewEncoder(file).Encode(job)
		_ = file.Close()
	}
}

// KeptFailures returns the failures of the commit that still stand, that were run in
// this clone, and that a run with these options would repeat.
func KeptFailures(g *gate.Gate, opts TestOptions) ([]Job, error) {
	c, err := g.Case()
	if err != nil {
		return nil, err
	}
	var jobs []Job
	add := func(job verdict.Job, wanted record.Run) {
		failure := c.Runs().Failure(job)
		if failure != nil && failure.Run.CommandID() == wanted.CommandID() {
			jobs = append(jobs, readFailure(g, failure.ID)...)
		}
	}
	for _, check := range c.Checks() {
		add(verdict.CheckJob(check.Name), record.Run{Command: check.Command})
	}
	for _, plan := range draftSuites(g, neededSuites(c), opts) {
		add(plan.job(), *plan.record.Run)
	}
	return jobs, g.History().Err()
}

// readFailure returns the job, or none if it was not kept.
func readFailure(g *gate.Gate, id string) []Job {
	dir := state.Path(g.Repo().CommonDir, failuresFolder)
	names, _ := fs.Glob(os.DirFS(dir), "*-"+id+"-*.json")
	for _, name := range names {
		if job, err := state.Read[Job](filepath.Join(dir, name)); err == nil {
			return []Job{job}
		}
	}
	return nil
}
