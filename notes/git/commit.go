package git

import (
	"context"
	"slices"
	"strings"
)

// CommitFiles makes one commit on parent of whatever the work tree holds, and returns
// parent if that is no change. gitDir is named because the .git file may have been changed too.
func (w WorkTree) CommitFiles(ctx context.Context, gitDir, parent, message string, sign bool) (string, error) {
	env := []string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + w.dir}
	ask := func(args ...string) (string, error) {
		out, err := w.run(ctx, call{args: args, env: env, config: []string{noHooks}})
		return strings.TrimSpace(out), err
	}
	if _, err := ask("add", "--all"); err != nil {
		return "", err
	}
	tree, err := ask("write-tree")
	if err != nil {
		return "", err
	}
	if before, err := ask("rev-parse", parent+"^{tree}"); err != nil || before == tree {
		return parent, err
	}
	return ask(slices.Concat([]string{"commit-tree", "-p", parent, "-m", message}, signOption(sign), []string{tree})...)
}

// Reset makes the work tree hold commit, and keeps the ignored files.
func (w WorkTree) Reset(ctx context.Context, commit string) error {
	if err := w.ForceCheckout(ctx, commit); err != nil {
		return err
	}
	_, err := w.ask(ctx, "clean", "-ffdq")
	return err
}
