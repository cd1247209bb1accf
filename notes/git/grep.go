package git

import (
	"context"
	"io"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

// WriteMatches writes a line for each place where a commit's files hold one of the texts.
func (r *Repo) WriteMatches(ctx context.Context, commit string, texts []string, to io.Writer) error {
	return r.grep(ctx, commit, texts, to, "--only-matching")
}

// LinesIn returns those of the lines that any file of the commit has, however it indents them.
func (r *Repo) LinesIn(ctx context.Context, commit string, lines []string) ([]string, error) {
	var out strings.Builder
	err := r.grep(ctx, commit, lines, &out)
	found := map[string]bool{}
	for line := range strings.Lines(out.String()) {
		found[strings.TrimSpace(line)] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !found[line] }), err
}

// grep searches the text files of a commit for fixed strings. To find none is no error.
func (r *Repo) grep(ctx context.Context, commit string, texts []string, to io.Writer, options ...string) error {
	const noMatch = 1
	plain := []string{"grep", "--fixed-strings", "-h", "-I", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules"}
	_, err := r.run(ctx, call{
		args:  slices.Concat(plain, options, []string{"-f", "-", commit, "--", ":/"}),
		stdin: strings.NewReader(strings.Join(texts, "\n") + "\n"), stdout: to, mode: proc.Brief,
	})
	if proc.Status(err) == noMatch {
		return nil
	}
	return err
}
