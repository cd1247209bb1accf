package git

import (
	"errors"
	"os"
	"path"
	"path/filepath"

	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/disk"
)

// spareRoom is about what an ordinary review takes to store.
const spareRoom = 128 << 10

// ProbeWrite finds out whether a commit could be stored and ref moved to it.
func (r *Repo) ProbeWrite(ref string) error {
	// Git reads no file of either name, and git gc clears away the first kind.
	const garbage, lock = "tmp_twoengines_*", "twoengines-probe-*.lock"
	for _, probe := range []struct {
		dir, name string
		size      int
	}{
		{"objects", garbage, spareRoom}, {"objects/pack", garbage, 0},
		{"refs", lock, 0}, {path.Dir(ref), lock, 0}, {"reftable", lock, 0},
	} {
		dir := filepath.Join(r.CommonDir, probe.dir)
		if !disk.IsDir(dir) {
			continue
		}
		file, err := os.CreateTemp(dir, probe.name)
		if err == nil {
			_, err = file.Write(make([]byte, probe.size))
			err = errors.Join(err, file.Close())
			_ = os.Remove(file.Name())
		}
		if err != nil && !errors.Is(err, os.ErrNotExist) { // git pack-refs removes empty folders
			return state.NotWritable(err)
		}
	}
	return nil
}

// LockOn returns the lock file that keeps ref from moving just now, or "".
func (r *Repo) LockOn(ref string) string {
	for _, lock := range []string{filepath.Join(r.CommonDir, ref+".lock"), reftableLock(r.CommonDir)} {
		if _, err := os.Lstat(lock); err == nil {
			return lock
		}
	}
	return ""
}
