package git

import (
	"context"

	"example.com/git-twoengines/runner/proc"
)

// FirstToTouch returns the oldest commit in the history of tip that changed a file
// at the top of the repository, or "" if none did.
func (r *Repo) FirstToTouch(ctx context.Context, tip, file string) (string, error) {
	out, err := r.run(ctx, call{
		args: []string{"rev-list", "--full-history", "--date-order", "--reverse", tip, "--", ":(top,literal)" + file},
		env:  []string{"GIT_LITERAL_PATHSPECS=0"}, mode: proc.Guarded,
	})
	commits := split(out, "\n")
	if err != nil || len(commits) == 0 {
		return "", err
	}
	return commits[0], nil
}
