package git

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

// Conflict is a rebase or merge that needs a person.
type Conflict struct{ Paths []string }

func (c *Conflict) Error() string { return "conflict in " + strings.Join(c.Paths, ", ") }

// verbatim keeps the user's settings from changing what is replayed.
var verbatim = [...]string{noHooks, "commit.cleanup=verbatim", "rerere.enabled=false", "notes.rewrite.rebase=false"}

// Rebase replays the commits of tip that onto lacks, and returns the new tip.
// With sign it signs them, whatever commit.gpgsign says.
func (w WorkTree) Rebase(ctx context.Context, onto, tip string, sign bool) (string, error) {
	args := []string{
		"rebase", "--quiet", "--merge", "--empty=drop",
		"--no-autosquash", "--no-autostash", "--no-update-refs", "--no-fork-point",
	}
	_, err := w.run(ctx, call{
		args: slices.Concat(args, signOption(sign), []string{onto, tip}), config: append(verbatim[:], "rebase.rebaseMerges=false"),
	})
	if err == nil {
		return w.HeadCommit(ctx)
	}
	unmerged, _ := w.ask(ctx, "diff", "--name-only", "-z", "--diff-filter=U")
	_, _ = w.ask(ctx, "rebase", "--abort") // it may not have started
	if unmerged != "" {
		return "", &Conflict{Paths: split(unmerged, "\x00")}
	}
	return "", err
}

// MergeTree returns the tree that merging two commits gives. It touches no file.
func (w WorkTree) MergeTree(ctx context.Context, ours, theirs string) (string, error) {
	out, err := w.ask(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
	fields := split(out, "\x00")
	switch {
	case proc.Status(err) == 1 && len(fields) > 0:
		return "", &Conflict{Paths: fields[1:]}
	case err != nil:
		return "", err
	}
	return fields[0], nil
}

// TreeOf returns the tree of a commit.
func (w WorkTree) TreeOf(ctx context.Context, commit string) (string, error) {
	out, err := w.ask(ctx, "rev-parse", commit+"^{tree}")
	return strings.TrimSpace(out), err
}

// CommitMerge makes the merge commit of ours and theirs with the given tree.
func (w WorkTree) CommitMerge(ctx context.Context, tree, ours, theirs, message string, sign bool) (string, error) {
	args := slices.Concat([]string{"commit-tree", "-p", ours, "-p", theirs, "-m", message}, signOption(sign), []string{tree})
	out, err := w.run(ctx, call{args: args})
	return strings.TrimSpace(out), err
}

func signOption(sign bool) []string {
	if sign {
		return []string{"--gpg-sign"}
	}
	return nil
}

// AnySigned reports whether any of the commits carries a signature.
func (r *Repo) AnySigned(commits ...string) (bool, error) {
	objects, err := r.Read(commits...)
	return slices.ContainsFunc(objects, func(commit Object) bool {
		header, _, _ := bytes.Cut(commit.Data, []byte("\n\n"))
		return bytes.Contains(header, []byte("\ngpgsig"))
	}), err
}
