package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// HooksDir is where git looks for this work tree's hooks.
func (r *Repo) HooksDir(ctx context.Context) (string, error) {
	out, err := r.ask(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	return strings.TrimSuffix(out, "\n"), err
}

// IsTracked reports whether the index has a path, given from the top of the work tree.
func (r *Repo) IsTracked(ctx context.Context, path string) (bool, error) {
	out, err := r.ask(ctx, "ls-files", "--", ":(top,literal)"+path)
	return out != "", err
}

// IsIgnored reports whether git would ignore a file at an absolute path in the work tree.
func (r *Repo) IsIgnored(ctx context.Context, path string) (bool, error) {
	return r.whether(ctx, "check-ignore", "--quiet", "--", path)
}

// Version is git's version, such as "2.39.5". It needs no repository.
func Version(ctx context.Context) (string, error) {
	out, err := here().ask(ctx, "version")
	return strings.TrimSpace(strings.TrimPrefix(out, "git version ")), err
}

// AtLeast reports whether a version is major.minor or later. One that cannot be read is not.
func AtLeast(version string, major, minor int) bool {
	have := make([]int, 2)
	_, _ = fmt.Sscanf(version, "%d.%d", &have[0], &have[1])
	return slices.Compare(have, []int{major, minor}) >= 0
}

// IsTrackedAnywhere reports whether an absolute path lies in the work tree of some repository that tracks it.
func IsTrackedAnywhere(ctx context.Context, path string) bool {
	out, _ := elsewhere(filepath.Dir(path)).ask(ctx, "ls-files", "--", ":(literal)"+filepath.Base(path))
	return out != ""
}

// DeleteRef removes a ref if there is one, even if it is broken.
func (r *Repo) DeleteRef(ctx context.Context, name string) error {
	if r.SetTrackingRef(ctx, name, "") == nil {
		return nil
	}
	_ = os.Remove(filepath.Join(r.CommonDir, name)) // git will not delete a file that holds no id
	return r.SetTrackingRef(ctx, name, "")
}
