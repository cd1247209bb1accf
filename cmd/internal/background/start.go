package background

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"time"

	"github.com/gofrs/flock"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/hint"
)

const (
	keptRuns  = 20
	readyFile = "ready"
)

// Detach starts this program again in dir, to live on after we exit. log is a file or nil.
func Detach(ctx context.Context, dir string, log io.Writer, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return proc.Run(ctx, proc.Cmd{Name: self, Args: args, Dir: dir, Env: os.Environ(), Stdout: log, Stderr: log, Mode: proc.Detached})
}

// Start has the task carried out in the background, by this program with args and
// the run's folder, which it passes to Serve. If the same run is going on already,
// Start returns that one instead.
func Start(ctx context.Context, ui *console.Console, task Task, args ...string) (run Run, attached bool, err error) {
	g, err := gate.Open(ctx, ui, task.Request)
	if err != nil {
		return run, false, err
	}
	defer g.Close()
	commonDir := g.Repo().CommonDir
	wanted := about{Commit: g.Commit(), Started: time.Now(), Task: task.normal(g)}
	if task.Run == nil {
		wanted.Branch = g.Ref()
	}
	unlock, err := state.LockFile(ctx, runsDir(commonDir)+".lock")
	if err != nil {
		return run, false, err
	}
	defer unlock()

	runs, err := List(commonDir)
	if err != nil {
		return run, false, err
	}
	for i, other := range runs {
		if other.State == Running && other.Commit == wanted.Commit && reflect.DeepEqual(other.task, wanted.Task) && !other.has(cancelFile) {
			return other, true, nil
		}
		if other.State != Running && i >= keptRuns-1 {
			_ = os.RemoveAll(other.dir)
		}
	}
	dir := filepath.Join(runsDir(commonDir), rand.Text())
	if err := launch(ctx, dir, wanted, args); err != nil {
		return run, false, errors.Join(err, os.RemoveAll(dir))
	}
	run, err = read(dir)
	return run, false, err
}

// launch returns once the new process holds its lock.
func launch(ctx context.Context, dir string, a about, args []string) error {
	if err := state.Write(filepath.Join(dir, aboutFile), a); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(dir, logFile))
	if err != nil {
		return state.NotWritable(err)
	}
	defer log.Close()
	if err := Detach(ctx, "", log, append(args, dir)...); err != nil {
		return err
	}
	const startTimeout = 30 * time.Second
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, hint.Errorf("the background run did not start within %s", startTimeout).
		Next("Run it without --detach"))
	defer cancel()
	return state.Poll(ctx, func() (bool, error) { return (&Run{dir: dir}).has(readyFile), nil })
}

// Serve is the life of a run's process: it does the work, unless that is
// cancelled, and stores the result.
func Serve(ctx context.Context, ui *console.Console, dir string) error {
	a, err := state.Read[about](filepath.Join(dir, aboutFile))
	if err != nil {
		return err
	}
	alive := flock.New(filepath.Join(dir, aliveFile))
	if err := alive.Lock(); err != nil {
		return err
	}
	defer alive.Close()
	if err := os.WriteFile(filepath.Join(dir, readyFile), nil, 0o600); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_ = state.Poll(ctx, func() (bool, error) { return (&Run{dir: dir}).has(cancelFile), nil })
		cancel()
	}()
	result, err := a.Task.carryOut(ctx, ui, a.Commit)
	if err != nil {
		result.Error = hint.Text(err)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return state.Write(filepath.Join(dir, resultFile), result)
}
