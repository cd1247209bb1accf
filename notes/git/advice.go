package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/git-twoengines/verdict"
)

// failure explains a command that failed, with the way out where git's words tell of one.
func (s site) failure(ctx context.Context, command, stderr string, err error) *Error {
	e := &Error{Command: command, Stderr: stderr, Err: err}
	_, rest, _ := strings.Cut(stderr, "Unable to create '")
	switch lock, _, held := strings.Cut(rest, "': File exists"); {
	case held && strings.Contains(stderr, "remote: "):
		e.Stderr += "\nIf it stays that way, a killed git left the lock on the remote; have it removed there"
	case held:
		e.Stderr = Locked(lock).Error()
	case strings.Contains(stderr, "cannot lock references"): // a reftable, whose lock git does not name
		dirs, _ := s.ask(ctx, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
		for _, dir := range split(dirs, "\n") {
			if _, err := os.Lstat(reftableLock(dir)); err == nil {
				e.Stderr = Locked(reftableLock(dir)).Error()
			}
		}
	case outOfSpace(stderr):
		e.Stderr += "\nFree some space, then run it again"
	}
	return e
}

func outOfSpace(stderr string) bool {
	return strings.Contains(stderr, "No space left on device") || strings.Contains(stderr, "Out of diskspace") ||
		strings.Contains(stderr, "quota exceeded")
}

func reftableLock(gitDir string) string { return filepath.Join(gitDir, "reftable", "tables.list.lock") }

// Locked explains one of git's lock files. We never remove one: nothing tells
// a killed git's lock from that of a git on another machine, or waiting for an editor.
func Locked(path string) error {
	return fmt.Errorf("another git holds %s, or was killed and left it\nIf no git is running here: rm %s",
		filepath.Base(path), verdict.ShellWord(filepath.Clean(path)))
}

// IsNoRepository reports whether err is git saying that we are outside any repository.
func IsNoRepository(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && strings.Contains(failure.Stderr, "not a git repository (or any")
}
