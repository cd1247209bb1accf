package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/git-twoengines/verdict/hint"
)

// ownerFile names the git directory that a folder of checkouts belongs to.
const ownerFile = "repository"

// checkoutsDir returns the folder for this repository's private checkouts. It
// lies outside the work tree, since many tools search parent folders and would
// find the user's ignored files, and outside .git, where Jest sees no tests.
func (r *Repo) checkoutsDir() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", noCache(err)
	}
	all := filepath.Join(cache, "git-twoengines")
	dir := filepath.Join(all, r.cacheName())
	if !isDir(dir) {
		removeOrphans(all)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", noCache(err)
	}
	if owner := filepath.Join(dir, ownerFile); !exists(owner) {
		if err := os.WriteFile(owner, []byte(r.CommonDir), 0o600); err != nil {
			return "", noCache(err)
		}
	}
	return filepath.EvalSymlinks(dir)
}

func (r *Repo) cacheName() string { return r.HashObject("blob", []byte(r.CommonDir))[:16] }

func noCache(err error) error {
	return hint.Errorf("a private checkout needs the cache folder: %w", err).
		Next("Set XDG_CACHE_HOME to a writable folder outside the repository")
}

func removeOrphans(all string) {
	entries, _ := os.ReadDir(all)
	for _, entry := range entries {
		dir := filepath.Join(all, entry.Name())
		if owner, _ := os.ReadFile(filepath.Join(dir, ownerFile)); len(owner) > 0 && !exists(string(owner)) {
			_ = removeTree(dir)
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// removeTree also removes the read-only folders that build tools leave.
func removeTree(dir string) error {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
