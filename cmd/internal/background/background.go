// Package background keeps runs that outlive the command that asked for them,
// with no daemon. Each run is a folder and one detached process, which holds a
// file lock for as long as it lives. Process ids play no part.
package background

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/git-twoengines/notes/state"
)

// The files in a run's folder.
const (
	aboutFile  = "run.json"
	resultFile = "result.json"
	aliveFile  = "alive"
	cancelFile = "cancel"
	logFile    = "log"
)

// State is how far a run is.
type State string

// The states.
const (
	Running   State = "running"
	Finished  State = "finished"
	Cancelled State = "cancelled"
	Died      State = "died" // its process was killed
)

// Run is one background run.
type Run struct {
	Commit  string    `json:"commit"`
	Started time.Time `json:"started"`
	State   State     `json:"state"`
	Log     string    `json:"log"`

	task   Task
	branch string
	dir    string
}

// about is what is stored of a run before it starts.
type about struct {
	Commit  string    `json:"commit"`
	Started time.Time `json:"started"`
	Task    Task      `json:"task"`
	Branch  string    `json:"branch"` // that the task may move
}

func runsDir(commonDir string) string { return state.Path(commonDir, "runs") }

// List returns the clone's runs, newest first.
func List(commonDir string) ([]Run, error) {
	entries, err := os.ReadDir(runsDir(commonDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	runs := []Run{}
	for _, entry := range entries {
		// What cannot be read is being made or removed, and is no evidence anyway.
		if run, err := read(filepath.Join(runsDir(commonDir), entry.Name())); err == nil {
			runs = append(runs, run)
		}
	}
	slices.SortFunc(runs, func(a, b Run) int { return b.Started.Compare(a.Started) })
	return runs, nil
}

func read(dir string) (Run, error) {
	a, err := state.Read[about](filepath.Join(dir, aboutFile))
	if err != nil {
		return Run{}, err
	}
	r := Run{Commit: a.Commit, Started: a.Started, task: a.Task, branch: a.Branch, Log: filepath.Join(dir, logFile), dir: dir}
	return r, r.refresh()
}

func (r *Run) has(file string) bool {
	_, err := os.Stat(filepath.Join(r.dir, file))
	return err == nil
}

func (r *Run) refresh() error {
	alive, err := state.Held(filepath.Join(r.dir, aliveFile))
	switch {
	case err != nil:
		return err
	case alive:
		r.State = Running
	case r.has(resultFile):
		r.State = Finished
	case r.has(cancelFile):
		r.State = Cancelled
	default:
		r.State = Died
	}
	return nil
}

// wait returns once the run's process has ended.
func (r *Run) wait(ctx context.Context) error {
	return state.Poll(ctx, func() (bool, error) {
		err := r.refresh()
		return r.State != Running, err
	})
}

// cancel asks the run to stop, and waits until it has.
func (r *Run) cancel(ctx context.Context) error {
	if err := os.WriteFile(filepath.Join(r.dir, cancelFile), nil, 0o600); err != nil {
		return err
	}
	return r.wait(ctx)
}
