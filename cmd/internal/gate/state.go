package gate

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/checkout"
	"example.com/git-twoengines/notes/state"
)

// Each folder of logs or reports keeps its newest files within these bounds.
const (
	keptFiles = 50
	keptBytes = 256 << 20
)

// createDated creates a file in a bounded folder of local state. The name
// starts with the time, and a "*" in pattern is made unique.
func (g *Gate) createDated(folder, pattern string) (*os.File, error) {
	dir, err := state.Dir(g.Repo.CommonDir, folder)
	if err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(dir)
	var size int64
	for newer, entry := range slices.Backward(entries) {
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		if len(entries)-newer >= keptFiles || size > keptBytes {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	file, err := os.CreateTemp(dir, time.Now().UTC().Format("20060102T150405Z-")+pattern)
	if err != nil {
		return nil, state.NotWritable(err)
	}
	return file, nil
}

// ensureWritable finds out before costly work that its result could not be stored.
func (g *Gate) ensureWritable(ctx context.Context) error {
	checkout.Tidy(g.Repo)
	return notes.Ready(ctx, g.Repo)
}

// hold takes a lock that dies with the process, saying so if it has to wait.
func (g *Gate) hold(ctx context.Context, name, holder string) (release func(), err error) {
	path := state.Path(g.Repo.CommonDir, "locks", name)
	moment, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
	defer cancel()
	if release, err = state.LockFile(moment, path); !errors.Is(err, context.DeadlineExceeded) {
		return release, err
	}
	defer g.console.Start("waiting", "for "+holder).Done()
	return state.LockFile(ctx, path)
}

// holdWorkTree makes commands that run in place take turns: they share its build output.
func (g *Gate) holdWorkTree(ctx context.Context, w *workspace) (release func(), err error) {
	if w.private {
		return func() {}, nil
	}
	return g.hold(ctx, "tree-"+g.Repo.HashObject("blob", []byte(g.Repo.GitDir))[:8], "another run in this work tree")
}
