package git

import (
	"context"

	"example.com/git-twoengines/runner/proc"
)

// FetchBranch brings one remote-tracking branch up to date.
func (r *Repo) FetchBranch(ctx context.Context, remote, branch string) error {
	_, err := r.talk(ctx, nil, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--",
		remote, "+"+BranchRef(branch)+":"+TrackingRef(remote, branch))
	return err
}

// PushBranch pushes exactly commit to a branch of the remote, with the user's
// hooks. After an amend or rebase it replaces only what the local branch once held.
func (r *Repo) PushBranch(ctx context.Context, remote, branch, commit string) error {
	ref := BranchRef(branch)
	_, err := r.run(ctx, call{mode: proc.Foreground, args: []string{
		"push", "--quiet", "--no-follow-tags", "--force-with-lease=" + ref, "--force-if-includes", "--", remote, commit + ":" + ref,
	}})
	return err
}
