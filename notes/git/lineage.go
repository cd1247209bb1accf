package git

import (
	"context"
	"io"
	"strconv"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

// RecentCommits returns the messages of the newest commits that a branch or reflog
// reaches and the given commits do not. Merges are left out.
func (r *Repo) RecentCommits(ctx context.Context, most int, not ...string) ([]Message, error) {
	options := []string{"--ignore-missing", "--no-merges", "--max-count=" + strconv.Itoa(most), "--reflog", "--branches", "--remotes"}
	return r.messages(ctx, options, Between("HEAD", not...))
}

// Edits writes, for each commit but a merge, its id on a line and then its patch with no context.
func (r *Repo) Edits(ctx context.Context, w io.Writer, commits []string) error {
	_, err := r.run(ctx, call{
		args:  []string{"diff-tree", "--stdin", "--root", "-r", "-p", "-M", "-U0", "--text", "--ignore-submodules=none"},
		stdin: strings.NewReader(strings.Join(commits, "\n") + "\n"), stdout: w, mode: proc.Brief,
	})
	return err
}
