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
// hooks. With replace it may drop commits, but only those the local branch once held.
func (r *Repo) PushBranch(ctx context.Context, remote, branch, commit string, replace bool) error {
	ref, args := BranchRef(branch), []string{"push", "--quiet", "--no-follow-tags"}
	if replace {
		args = append(args, "--force-with-lease="+ref, "--force-if-includes")
	}
	_, err := r.run(ctx, call{args: append(args, "--", remote, commit+":"+ref), mode: proc.Foreground})
	return err
}
