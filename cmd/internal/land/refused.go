package land

import (
	"context"
	"slices"

	"example.com/git-twoengines/notes/state"
)

// The evidence on a branch does not show that it failed once rebased, so those commits are listed in a file.
func refusedPath(commonDir string) string { return state.Path(commonDir, "refused.json") }

// FailedRebased reports whether the branch as it is may be fine, and only its rebased form is not.
func (b Branch) FailedRebased() bool {
	return b.State == MustChange && b.Decision != nil && b.Decision.Commit != b.Commit
}

// rememberRefused may fail: status then suggests landing again.
func rememberRefused(ctx context.Context, commonDir string, b Branch) {
	if len(b.Conflicts) == 0 && !b.FailedRebased() {
		return
	}
	_ = state.Update(ctx, refusedPath(commonDir), func(commits *[]string) error {
		*commits = append((*commits)[max(0, len(*commits)-keptRebases+1):], b.Commit)
		return nil
	})
}

// WasRefused reports whether a landing found that the commit conflicts with the target, or fails on it.
func WasRefused(commonDir, commit string) bool {
	commits, _ := state.Read[[]string](refusedPath(commonDir)) // most clones have none
	return slices.Contains(commits, commit)
}
