// Package scratch makes private temporary folders that do not pile up: each
// new one clears away those whose owner was killed.
package scratch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	prefix = "2eng-" // short, since programs put sockets in it
	// A folder this young may have an owner who has not yet locked it.
	youth = time.Minute
)

// Dir makes a folder, named by its absolute path, that is ours until remove is called.
func Dir() (dir string, remove func(), err error) {
	parent, err := filepath.Abs(os.TempDir())
	if err == nil {
		sweep(parent)
		dir, err = os.MkdirTemp(parent, prefix)
	}
	if err != nil {
		return "", nil, fmt.Errorf("make a temporary folder (set TMPDIR to a writable one): %w", err)
	}
	lock := flock.New(ownerFile(dir))
	remove = func() { _, _ = lock.Close(), os.RemoveAll(dir) }
	if err := lock.Lock(); err != nil {
		remove()
		return "", nil, fmt.Errorf("lock a temporary folder (set TMPDIR to one on a local disk): %w", err)
	}
	return dir, remove, nil
}

func ownerFile(dir string) string { return filepath.Join(dir, ".owner") }

func sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) || !entry.IsDir() {
			continue
		}
		if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) < youth {
			continue
		}
		dir := filepath.Join(parent, entry.Name())
		lock := flock.New(ownerFile(dir), flock.SetFlag(os.O_RDONLY))
		if free, err := lock.TryLock(); free || os.IsNotExist(err) {
			_, _ = lock.Close(), os.RemoveAll(dir)
		}
	}
}
