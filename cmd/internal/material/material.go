// Package material gathers what a reviewer is shown of a change: its diff, the
// content behind submodule and LFS pointers, the lines that its commits write
// and remove again, and the names of whatever cannot be shown.
package material

import (
	"cmp"
	"context"
	"io"
	"slices"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// Reader gathers material under one policy. It is not safe for concurrent use.
type Reader struct {
	repo     *git.Overlay
	maxBytes int
	excluded func(path string) bool
	borrowed []string // the git directories of submodules
}

// Open returns a Reader for the repository. Call Close when done.
func Open(ctx context.Context, repo *git.Repo, rules policy.Review) (*Reader, error) {
	overlay, err := repo.NewOverlay(ctx)
	if err != nil {
		return nil, err
	}
	maxBytes := cmp.Or(rules.MaxDiffBytes, patch.DefaultMaxBytes)
	return &Reader{repo: overlay, maxBytes: maxBytes, excluded: rules.Exclude.Matcher()}, nil
}

// Close frees what the Reader holds.
func (r *Reader) Close() { r.repo.Close() }

// Material is what a review of some commits is shown.
type Material struct {
	Patch    patch.Patch
	Messages []prompt.Message // oldest first
	Delta    *prompt.Delta    // nil if Patch is the whole change
	// Unseen is about the whole change, even if Patch is only a delta.
	Unseen record.Unseen
}

// Size is the number of bytes of diff in the material.
func (m Material) Size() int {
	if m.Delta == nil {
		return m.Patch.Size()
	}
	return m.Patch.Size() + m.Delta.Overlap.Size()
}

// Range returns the whole of base..commit. An empty base is the empty tree.
func (r *Reader) Range(ctx context.Context, base, commit string) (Material, error) {
	diff, err := r.Compare(ctx, base, commit)
	if err != nil {
		return Material{}, err
	}
	commits, err := r.commits(ctx, base, commit)
	if err != nil {
		return Material{}, err
	}
	if err := r.addRemoved(ctx, &diff, commits.removed); err != nil {
		return Material{}, err
	}
	return Material{Patch: diff, Messages: commits.messages, Unseen: diff.Unseen}, nil
}

// Compare returns the diff between two commits or trees, within pathspecs if there are any.
func (r *Reader) Compare(ctx context.Context, from, to string, pathspecs ...string) (patch.Patch, error) {
	changes, err := r.repo.Changes(ctx, from, to, pathspecs...)
	if err != nil {
		return patch.Patch{}, err
	}
	return r.read(ctx, changes, r.maxBytes)
}

// read shows the changes in at most room bytes. What lies behind a pointer is
// shown if it fits as well, and is otherwise named.
func (r *Reader) read(ctx context.Context, changes []git.Change, room int) (patch.Patch, error) {
	changes = slices.Clone(changes)
	withImages, err := r.stripNotebooks(ctx, changes)
	if err != nil {
		return patch.Patch{}, err
	}
	diff, err := r.diff(ctx, changes, room)
	if err != nil {
		return patch.Patch{}, err
	}
	diff.Images = withImages
	changes = slices.DeleteFunc(changes, func(c git.Change) bool { return c.Old.ID == c.New.ID || r.leftOut(c) })
	if err := r.addLFS(ctx, &diff, changes, room); err != nil {
		return patch.Patch{}, err
	}
	if err := r.addSubmodules(ctx, &diff, changes, room); err != nil {
		return patch.Patch{}, err
	}
	diff.Sort()
	return diff, nil
}

func (r *Reader) leftOut(c git.Change) bool { return r.excluded(c.Path) && r.excluded(c.OldPath) }

// diff shows the changes as they are stored.
func (r *Reader) diff(ctx context.Context, changes []git.Change, room int) (patch.Patch, error) {
	if len(changes) == 0 {
		return patch.Patch{}, nil
	}
	from, to, err := r.trees(changes)
	if err != nil {
		return patch.Patch{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	output, input := io.Pipe()
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		input.CloseWithError(r.repo.Diff(ctx, input, from, to))
	}()
	diff, err := patch.Read(output, patch.Limits{MaxBytes: max(room, 1), Exclude: r.excluded})
	cancel()
	_ = output.Close()
	<-finished
	return diff, err
}

// trees returns two trees that hold the changed files only, before and after.
func (r *Reader) trees(changes []git.Change) (from, to string, err error) {
	before, after := map[string]git.Content{}, map[string]git.Content{}
	for _, c := range changes {
		before[c.OldPath] = cmp.Or(c.Old, before[c.OldPath])
		after[c.Path] = cmp.Or(c.New, after[c.Path])
	}
	if from, err = r.repo.WriteTree(before); err != nil {
		return "", "", err
	}
	to, err = r.repo.WriteTree(after)
	return from, to, err
}
