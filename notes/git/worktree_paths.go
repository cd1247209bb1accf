package git

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// WorktreePaths is a work tree, found without asking git: an agent hook runs around
// every shell command, and can afford one process to learn that it has nothing
// to do. Evidence never rests on it.
type WorktreePaths struct {
	Root      string
	CommonDir string
	gitDir    string
}

// FindWorktree finds the nearest folder with a .git, from dir upwards.
func FindWorktree(dir string) (g WorktreePaths, found bool) {
	dir, _ = filepath.Abs(dir)
	dir, err := filepath.EvalSymlinks(dir)
	for ; err == nil; dir = filepath.Dir(dir) {
		gitDir := filepath.Join(dir, ".git")
		if _, err := os.Stat(gitDir); err == nil {
			gitDir = follow(gitDir, "gitdir: ", gitDir)
			return WorktreePaths{Root: dir, CommonDir: follow(filepath.Join(gitDir, "commondir"), "", gitDir), gitDir: gitDir}, true
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return g, false
}

// follow returns the path that a file of gitrepository-layout(5) holds, if there is such a file.
func follow(file, prefix, otherwise string) string {
	data, err := os.ReadFile(file)
	if err != nil {
		return otherwise
	}
	path := strings.TrimPrefix(strings.TrimRight(string(data), "\r\n"), prefix)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

func (g WorktreePaths) headLog() string { return filepath.Join(g.gitDir, "logs", "HEAD") }

// LogEnd returns the size of HEAD's reflog and when it last grew, or zeros if no
// file holds it. Unlike an entry's own date, no variable sets that time.
func (g WorktreePaths) LogEnd() (size int64, grew time.Time) {
	info, err := os.Stat(g.headLog())
	if err != nil {
		return 0, time.Time{}
	}
	return info.Size(), info.ModTime()
}

// MovesSince counts the entries that HEAD's reflog gained since it had that size.
func (g WorktreePaths) MovesSince(size int64) int {
	log, _ := os.ReadFile(g.headLog())
	return bytes.Count(log[max(0, min(size, int64(len(log)))):], []byte("\n"))
}

// ReadConfig asks git for the work tree's configuration.
func (g WorktreePaths) ReadConfig(ctx context.Context) (Config, error) {
	return elsewhere(g.Root).readConfig(ctx)
}

// ReadHead asks git what is checked out there.
func (g WorktreePaths) ReadHead(ctx context.Context) (Head, error) {
	return elsewhere(g.Root).head(ctx)
}
