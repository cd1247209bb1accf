package git

import (
	"context"
	"io"

	"example.com/git-twoengines/runner/proc"
)

// Changed lists the paths that differ between two commits; an empty from is
// the empty tree. A rename counts under both names.
func (r *Repo) Changed(ctx context.Context, from, to string) ([]string, error) {
	out, err := r.run(ctx, r.diffTree(from, to, "-z", "--name-only", "--no-renames"))
	return split(out, "\x00"), err
}

// Diff writes the patch between two commits or trees with nothing hidden,
// limited to pathspecs if there are any.
func (r *Repo) Diff(ctx context.Context, w io.Writer, from, to string, pathspecs ...string) error {
	c := r.diffTree(from, to, "-p", "-M", "--text", "--full-index")
	c.args, c.stdout = append(c.args, pathspecs...), w
	c.config = []string{"core.quotePath=false", "diff.suppressBlankEmpty=false"}
	_, err := r.run(ctx, c)
	return err
}

func (r *Repo) diffTree(from, to string, options ...string) call {
	if from == "" {
		from = r.EmptyTree()
	}
	args := append([]string{"diff-tree", "-r", "--ignore-submodules=none"}, options...)
	return call{args: append(args, from, to, "--"), mode: proc.Brief}
}
