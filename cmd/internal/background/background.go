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

	"github.com/gofrs/flock"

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

const poll = 25 * time.Millisecond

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

	order order
	dir   string
}

// about is what is stored of a run before it starts.
type about struct {
	Commit  string    `json:"commit"`
	Started time.Time `json:"started"`
	Order   order     `json:"order"`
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
	r := Run{Commit: a.Commit, Started: a.Started, order: a.Order, Log: filepath.Join(dir, logFile), dir: dir}
	return r, r.refresh()
}

func (r *Run) has(file string) bool {
	_, err := os.Stat(filepath.Join(r.dir, file))
	return err == nil
}

func (r *Run) refresh() error {
	// Shared, so that two who look do not take each other for the run.
	alive := flock.New(filepath.Join(r.dir, aliveFile), flock.SetFlag(os.O_RDONLY))
	defer alive.Close()
	switch free, err := alive.TryRLock(); {
	case err != nil:
		return err
	case !free:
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
	return until(ctx, func() (bool, error) {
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

func until(ctx context.Context, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(poll):
		}
	}
}
