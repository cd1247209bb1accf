package workspace

import (
	"context"

	"example.com/git-twoengines/notes/checkout"
	"example.com/git-twoengines/notes/git"
)

// ForReading returns a private checkout of the commit for a reviewer to look
// around in. A reviewer gets the change from the commit itself, so the checkout
// may differ from the start, as it does when line endings are not normalised.
func ForReading(ctx context.Context, repo *git.Repo, commit string) (*Workspace, error) {
	own, err := checkout.Open(ctx, repo, commit)
	if err != nil {
		return nil, err
	}
	before, err := own.Inspect(ctx)
	if err != nil {
		own.Release()
		return nil, err
	}
	return &Workspace{Dir: own.Dir, Private: true, Release: own.Release, commit: commit, tree: own, before: before}, nil
}
