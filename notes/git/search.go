package git

import (
	"context"
	"io"
	"strings"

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

// WriteMatches writes a line for each place where a commit's files hold one of the texts.
func (r *Repo) WriteMatches(ctx context.Context, commit string, texts []string, to io.Writer) error {
	const noMatch = 1
	_, err := r.run(ctx, call{
		args: []string{
			"grep", "--fixed-strings", "--only-matching", "-h", "-I", "--no-color", "--no-line-number", "--no-column",
			"--no-recurse-submodules", "-f", "-", commit, "--", ":/",
		},
		stdin: strings.NewReader(strings.Join(texts, "\n") + "\n"), stdout: to, mode: proc.Brief,
	})
	if proc.Status(err) == noMatch {
		return nil
	}
	return err
}
