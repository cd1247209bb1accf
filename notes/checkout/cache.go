package checkout

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/disk"
	"example.com/git-twoengines/verdict/hint"
)

// ownerFile names the git directory that a folder of checkouts belongs to.
const ownerFile = "repository"

// cacheDir names the folder for this repository's private checkouts. It
// lies outside the work tree, since many tools search parent folders and would
// find the user's ignored files, and outside .git, where Jest sees no tests.
func cacheDir(repo *git.Repo) (string, error) {
	cache, err := cacheHome(os.UserCacheDir)
	if err != nil {
		return "", noCache(err)
	}
	return filepath.Join(cache, "git-twoengines", cacheName(repo)), nil
}

// cacheHome heeds XDG_CACHE_HOME on every system. Go ignores it on macOS and Windows.
func cacheHome(systems func() (string, error)) (string, error) {
	chosen := os.Getenv("XDG_CACHE_HOME")
	if filepath.IsAbs(chosen) {
		return chosen, nil
	}
	return systems()
}

func makeCacheDir(repo *git.Repo) (string, error) {
	dir, err := cacheDir(repo)
	if err != nil {
		return "", err
	}
	if !disk.IsDir(dir) {
		removeOrphans(filepath.Dir(dir))
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", noCache(err)
	}
	owner := filepath.Join(dir, ownerFile)
	if disk.Missing(owner) {
		if err := os.WriteFile(owner, []byte(repo.CommonDir), 0o600); err != nil {
			return "", noCache(err)
		}
	}
	return filepath.EvalSymlinks(dir)
}

func cacheName(repo *git.Repo) string { return repo.HashObject("blob", []byte(repo.CommonDir))[:16] }

func noCache(err error) error {
	return hint.Errorf("a private checkout needs the cache folder: %w", err).
		Next("Set XDG_CACHE_HOME to the full path of a writable folder outside the repository")
}

func removeOrphans(all string) {
	entries, _ := os.ReadDir(all)
	for _, entry := range entries {
		dir := filepath.Join(all, entry.Name())
		owner, _ := os.ReadFile(filepath.Join(dir, ownerFile))
		if len(owner) > 0 && disk.Missing(string(owner)) {
			_ = removeTree(dir)
		}
	}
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

// removeAllBut empties a folder, if there is one, except for the named entries.
func removeAllBut(dir string, keep ...string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if !slices.Contains(keep, entry.Name()) {
			err = errors.Join(err, removeTree(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}
