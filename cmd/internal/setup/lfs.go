package setup

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/disk"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/hint"
)

// Git LFS uploads content from a pre-push hook, and installs none where there
// is one already. So wherever our hook runs, it does that job too.

const lfsLine = `git lfs pre-push "$@"`

// usesLFS reports whether Git LFS has worked in this clone, and so has tried to install its hook.
func usesLFS(repo *git.Repo) bool {
	return disk.Exists(git.LFSStorage(repo.Config, repo.CommonDir)) &&
		(repo.Config.Get("filter.lfs.clean") != "" || proc.Installed("git-lfs"))
}

// uploadsLFS reports whether a file ends as the hook of Git LFS does. After a
// call of ours outside a block, that line would get no input.
func uploadsLFS(file hookFile) bool {
	ownCall := file.mentions(prePushHook().call()) && !strings.Contains(file.text, blockStart)
	return file.runs() && strings.HasSuffix(strings.TrimSpace(file.text), "\n"+lfsLine) && !ownCall
}

// isForLFS reports whether git lfs install would fail if our block were in a pre-push file.
func isForLFS(file hookFile) bool {
	if file.info == nil {
		return proc.Installed("git-lfs")
	}
	const linesInItsHook = 3
	return uploadsLFS(file) && strings.Count(strings.TrimSpace(file.text), "\n") < linesInItsHook
}

// UploadLFS sends the Git LFS content of a push, unless another hook does.
// The arguments and input are those of the pre-push hook.
func UploadLFS(ctx context.Context, repo *git.Repo, remote, url string, input []byte) error {
	if len(input) == 0 || !usesLFS(repo) {
		return nil
	}
	place, err := locate(ctx, repo, prePushHook())
	if err != nil || slices.ContainsFunc(place.files(), uploadsLFS) {
		return err
	}
	if !proc.Installed("git-lfs") {
		return hint.Errorf("this clone uses Git LFS, and git-lfs is not on PATH, so the push would leave its content behind").
			Next("Add it to PATH. If you no longer use it: git config --global --remove-section filter.lfs")
	}
	if err := repo.PushLFS(ctx, remote, url, input); err != nil {
		return hint.Errorf("the push is stopped, because Git LFS could not upload its content: %w", err).
			Next("Repair what Git LFS reports above, then push again")
	}
	return nil
}

// handBackToLFS plans to put the hook of Git LFS in the place of a removed one.
// Git LFS would do so by itself only after the next push had gone without it.
func (p *Plan) handBackToLFS(removed string) {
	if filepath.Base(removed) != prePushName || filepath.Base(filepath.Dir(removed)) == huskyDir ||
		!usesLFS(p.repo) || !proc.Installed("git-lfs") {
		return
	}
	p.add(func(ctx context.Context, _ *manifest) error {
		// It writes pre-push first, and fails later if another of its hooks is taken.
		if err := p.repo.InstallLFSHooks(ctx); err != nil && !disk.Exists(removed) {
			return err
		}
		return nil
	}, "have Git LFS install its own hook: git lfs update")
}
