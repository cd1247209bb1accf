package git

import (
	"context"
	"io"

	"example.com/git-twoengines/runner/proc"
)

// WriteChanges writes the message, the file names and the changed lines of each selected commit, binary files included.
func (r *Repo) WriteChanges(ctx context.Context, commits Selection, to io.Writer) error {
	_, err := r.run(ctx, call{
		args: []string{
			"log", "--stdin", "--format=%B", "--no-notes", "--no-show-signature", "--no-color", "--root", "--cc", "--unified=0",
			"--text", "--no-textconv", "--no-ext-diff", "--no-relative", "--no-renames", "--no-prefix",
		},
		config: []string{"core.quotePath=false"}, stdin: commits.input(), stdout: to, mode: proc.Brief,
	})
	return err
}
