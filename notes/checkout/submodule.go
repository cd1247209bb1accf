package checkout

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/disk"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
)

// fillSubmodule checks a submodule out from the user's copies, which needs no
// network and finds commits that were never pushed. Without a copy it stays empty.
func (c *Checkout) fillSubmodule(ctx context.Context, parent source, parentDir, parentGitDir string, sub git.Submodule) error {
	dir := filepath.Join(parentDir, sub.Path)
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() { // never empty what a link points to
		return fmt.Errorf("submodule %s is not a folder", sub.Path)
	}
	from := parent.submodule(sub)
	if len(from.gitDirs) == 0 {
		return removeAllBut(dir)
	}
	from.commonDir = from.gitDirs[0]
	var err error
	if from.Snapshot, err = git.SnapshotOf(ctx, from.commonDir); err != nil {
		return err
	}
	if err := c.fill(ctx, from, dir, filepath.Join(parentGitDir, "modules", sub.Name), sub.Commit); err != nil {
		return hint.Errorf("submodule %s: %w", sub.Path, err).
			Next("If your copy lacks that commit, fetch it: git --git-dir %s --work-tree . fetch", display.ShellWord(from.commonDir))
	}
	return nil
}

// submodule finds the user's copies of a submodule that the user has initialised.
func (s source) submodule(sub git.Submodule) source {
	var found source
	initialised := slices.ContainsFunc(s.Settings, func(setting git.ScopedSetting) bool {
		return setting.Key == "submodule."+sub.Name+".url"
	})
	if s.root != "" {
		found.root = filepath.Join(s.root, sub.Path)
		own := filepath.Join(found.root, ".git")
		initialised = initialised || !disk.Missing(own)
		if disk.IsDir(own) { // a clone that was made by hand
			found.gitDirs = []string{own}
		}
	}
	if initialised {
		found.gitDirs = append(found.gitDirs, s.folders(filepath.Join("modules", sub.Name))...)
	}
	return found
}
