package git

import (
	"context"
	"io"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

// DefaultBranch returns the branch that HEAD names, born or not, or "" if it names none.
func (r *Repo) DefaultBranch(ctx context.Context) (string, error) {
	if r.Head.Branch != "" {
		return r.Head.Branch, nil
	}
	out, err := r.ask(ctx, "symbolic-ref", "--quiet", "HEAD")
	if proc.Status(err) == 1 {
		return "", nil
	}
	return strings.TrimPrefix(strings.TrimSpace(out), BranchRef("")), err
}

// CheckConnected fails unless everything that a pushed commit needs is here. The
// edge of a shallow push does not excuse it, since git turns such a ref down.
func (r *Repo) CheckConnected(ctx context.Context, commit string) error {
	whole := site{dir: r.dir, env: proc.Without(r.env, "GIT_SHALLOW_FILE")}
	_, err := whole.run(ctx, call{args: []string{"rev-list", "--objects", "--quiet", commit, "--not", "--all"}, stdout: io.Discard, mode: proc.Brief})
	return err
}
