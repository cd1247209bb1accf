package background

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"example.com/git-twoengines/cmd/internal/statefile"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/proc"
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

// Start has the order carried out in the background, by this program with args
// and the run's folder, which it passes to Serve. If the same order is being
// carried out already, Start returns that run instead.
func Start(ctx context.Context, commonDir, commit string, order any, args ...string) (run Run, attached bool, err error) {
	encoded, err := json.Marshal(order)
	if err != nil {
		return run, false, err
	}
	if err := os.MkdirAll(runsDir(commonDir), 0o777); err != nil { // the umask decides
		return run, false, git.NotWritable(err)
	}
	turn := flock.New(runsDir(commonDir) + ".lock")
	if _, err := turn.TryLockContext(ctx, poll); err != nil {
		return run, false, git.NotWritable(err)
	}
	defer turn.Close()
	runs, err := List(commonDir)
	if err != nil {
		return run, false, err
	}
	for i, other := range runs {
		if other.State == Running && other.Commit == commit && bytes.Equal(other.Order, encoded) && !other.has(cancelFile) {
			return other, true, nil
		}
		if other.State != Running && i >= keptRuns-1 {
			_ = os.RemoveAll(other.dir)
		}
	}
	dir := filepath.Join(runsDir(commonDir), rand.Text())
	if err := launch(ctx, dir, about{Commit: commit, Started: time.Now(), Order: encoded}, args); err != nil {
		return run, false, errors.Join(err, os.RemoveAll(dir))
	}
	run, err = read(dir)
	return run, false, err
}

// launch returns once the new process holds its lock.
func launch(ctx context.Context, dir string, a about, args []string) error {
	if err := statefile.Write(filepath.Join(dir, aboutFile), a); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(dir, logFile))
	if err != nil {
		return git.NotWritable(err)
	}
	defer log.Close()
	if err := Detach(ctx, "", log, append(args, dir)...); err != nil {
		return err
	}
	const patience = 30 * time.Second
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("the background run did not start within %s\nRun it without --detach", patience))
	defer cancel()
	return until(ctx, func() (bool, error) { return (&Run{dir: dir}).has(readyFile), nil })
}

// Serve is the life of a run's process: it does the work, unless that is
// cancelled, and stores the result.
func Serve[Order, Result any](ctx context.Context, dir string, work func(context.Context, Order) Result) error {
	a, err := statefile.Read[about](filepath.Join(dir, aboutFile))
	if err != nil {
		return err
	}
	var order Order
	if err := json.Unmarshal(a.Order, &order); err != nil {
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
		_ = until(ctx, func() (bool, error) { return (&Run{dir: dir}).has(cancelFile), nil })
		cancel()
	}()
	result := work(ctx, order)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return statefile.Write(filepath.Join(dir, resultFile), result)
}
