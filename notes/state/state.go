// Package state keeps the local state of a clone, which is never shared and holds no
// evidence: folders, locks, and small JSON files that several processes use.
package state

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"example.com/git-twoengines/verdict/hint"
)

// Path names something in a clone's local, never shared state. It creates nothing.
func Path(commonDir string, names ...string) string {
	return filepath.Join(commonDir, "twoengines", filepath.Join(names...))
}

// LockFile waits for the lock on a file of local state, creating its folder
// first. The lock dies with the process.
func LockFile(ctx context.Context, path string) (unlock func(), _ error) {
	const retry = 2 * time.Millisecond
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil { // the umask decides
		return nil, NotWritable(err)
	}
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		if ctx.Err() != nil {
			return nil, fmt.Errorf("wait for the git twoengines that holds %s: %w", path, context.Cause(ctx))
		}
		return nil, NotWritable(err)
	}
	return func() { _ = lock.Close() }, nil
}

// Dir returns a folder for local, never shared state, creating it first.
func Dir(commonDir, name string) (string, error) {
	dir := Path(commonDir, name)
	if err := os.MkdirAll(dir, 0o777); err != nil { // the umask decides, as for git's own folders
		return "", NotWritable(err)
	}
	return dir, nil
}

// NotWritable explains a failure to write under the git directory.
func NotWritable(err error) error {
	return hint.Errorf("cannot write in the git directory: %w", err).
		Next("Free some space or make it writable. In Codex's sandbox, add it with --add-dir or approve the command")
}

// Held reports whether a living process holds the lock on a file that exists.
func Held(path string) (bool, error) {
	// Shared, so that two who look do not take each other for the holder.
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil, err
}

// Poll calls done until it says so or fails.
func Poll(ctx context.Context, done func() (bool, error)) error {
	const every = 25 * time.Millisecond
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(every):
		}
	}
}
