package git

import (
	"context"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

// LinesIn returns those of the lines that any file of the commit has, however it indents them.
func (r *Repo) LinesIn(ctx context.Context, commit string, lines []string) ([]string, error) {
	const noMatch = 1
	out, err := r.run(ctx, call{
		args: []string{
			"grep", "--fixed-strings", "-h", "-I", "--no-color", "--no-line-number", "--no-column",
			"--no-recurse-submodules", "-f", "-", commit, "--", ":/",
		},
		stdin: strings.NewReader(strings.Join(lines, "\n") + "\n"), mode: proc.Brief,
	})
	if proc.Status(err) == noMatch {
		return nil, nil
	}
	found := map[string]bool{}
	for line := range strings.Lines(out) {
		found[strings.TrimSpace(line)] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !found[line] }), err
}
