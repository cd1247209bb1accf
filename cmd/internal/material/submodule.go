package material

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/patch"
)

// addSubmodules follows the commit ids of each added or moved submodule with the diff between them.
func (r *Reader) addSubmodules(ctx context.Context, diff *patch.Patch, changes []git.Change, room int) error {
	room -= diff.Size()
	for _, c := range changes {
		if c.New.Mode != filemode.Submodule {
			continue
		}
		if err := r.borrow(ctx, c.Path); err != nil {
			return err
		}
		inner, err := r.submoduleDiff(ctx, c, room)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		// A submodule may be absent, shallow or huge, and none of that is a fault of the change.
		if err != nil {
			diff.Submodules = append(diff.Submodules, c.Path)
			continue
		}
		diff.Append(inner, "In the submodule "+patch.Name(c.Path))
		room -= inner.Size()
	}
	return nil
}

func (r *Reader) submoduleDiff(ctx context.Context, c git.Change, room int) (patch.Patch, error) {
	from := ""
	if c.Old.Mode == filemode.Submodule {
		from = c.Old.ID
	}
	changes, err := r.repo.Changes(ctx, from, c.New.ID)
	if err != nil {
		return patch.Patch{}, err
	}
	for i := range changes {
		changes[i].OldPath = c.Path + "/" + changes[i].OldPath
		changes[i].Path = c.Path + "/" + changes[i].Path
	}
	return r.read(ctx, changes, room)
}

// borrow makes every local copy of a submodule readable. An id names the same
// content in any of them, so it does not matter which copy belongs to the path.
func (r *Reader) borrow(ctx context.Context, path string) error {
	places := []string{filepath.Join(r.repo.CommonDir, "modules")}
	worktrees, _ := os.ReadDir(filepath.Join(r.repo.CommonDir, "worktrees"))
	for _, worktree := range worktrees { // each has its own copies
		places = append(places, filepath.Join(r.repo.CommonDir, "worktrees", worktree.Name(), "modules"))
	}
	if r.repo.Root != "" && filepath.IsLocal(path) {
		places = append(places, filepath.Join(r.repo.Root, path, ".git"))
	}
	known := len(r.borrowed)
	for _, place := range places {
		for _, gitDir := range gitDirsUnder(place) {
			if !slices.Contains(r.borrowed, gitDir) {
				r.borrowed = append(r.borrowed, gitDir)
			}
		}
	}
	if len(r.borrowed) == known {
		return nil
	}
	return r.repo.Borrow(ctx, r.borrowed)
}

// gitDirsUnder lists the git directories at or below root, and those of their own submodules.
func gitDirsUnder(root string) (gitDirs []string) {
	_ = filepath.WalkDir(root, func(dir string, _ fs.DirEntry, _ error) error {
		if head, err := os.Stat(filepath.Join(dir, "HEAD")); err == nil && !head.IsDir() {
			gitDirs = append(append(gitDirs, dir), gitDirsUnder(filepath.Join(dir, "modules"))...)
			return filepath.SkipDir
		}
		return nil
	})
	return gitDirs
}
