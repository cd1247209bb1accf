package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
)

// failure explains a command that failed, with the way out where git's words tell of one.
func (s site) failure(ctx context.Context, command, stderr string, err error) *Error {
	e := &Error{Command: command, Stderr: stderr, Err: err}
	_, rest, _ := strings.Cut(stderr, "Unable to create '")
	switch lock, _, held := strings.Cut(rest, "': File exists"); {
	case held && strings.Contains(stderr, "remote: "):
		e.next = "If it stays that way, a killed git left the lock on the remote; have it removed there"
	case held:
		e = lockFailure(command, lock, err)
	case strings.Contains(stderr, "cannot lock references"): // a reftable, whose lock git does not name
		dirs, _ := s.ask(ctx, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
		for _, dir := range split(dirs, "\n") {
			if _, err := os.Lstat(reftableLock(dir)); err == nil {
				e = lockFailure(command, reftableLock(dir), err)
			}
		}
	case outOfSpace(stderr):
		e.next = "Free some space, then run it again"
	}
	return e
}

func lockFailure(command, lock string, err error) *Error {
	locked := Locked(lock)
	return &Error{Command: command, Stderr: locked.Error(), Err: err, next: hint.Steps(locked)[0]}
}

func outOfSpace(stderr string) bool {
	return strings.Contains(stderr, "No space left on device") || strings.Contains(stderr, "Out of diskspace") ||
		strings.Contains(stderr, "quota exceeded")
}

func reftableLock(gitDir string) string { return filepath.Join(gitDir, "reftable", "tables.list.lock") }

// Locked explains one of git's lock files. We never remove one: nothing tells
// a killed git's lock from that of a git on another machine, or waiting for an editor.
func Locked(path string) error {
	return hint.Errorf("another git holds %s, or was killed and left it", filepath.Base(path)).
		Next("If no git is running here: rm %s", display.ShellWord(filepath.Clean(path)))
}

// IsNoRepository reports whether err is git saying that we are outside any repository.
func IsNoRepository(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && strings.Contains(failure.Stderr, "not a git repository (or any")
}
