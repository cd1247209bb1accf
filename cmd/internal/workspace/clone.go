package workspace

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/ignored"
	"example.com/git-twoengines/verdict/hint"
)

// Change is the range whose tests are about to run.
type Change struct {
	Base     string          // empty for the empty tree
	Paths    func() []string // called only when they matter
	Commands []string        // of the tests
}

// Extras is what the user's work tree has and a clone will lack.
type Extras struct {
	// Doubtful lists what the tests must pass without: new files that git ignores, and nested clones.
	Doubtful []string
	// Filtered lists the tracked files in which a clean filter hides something from git.
	Filtered []string
	// Empty lists the submodules that the tests may need, and that only another work tree has.
	Empty []string

	root    string
	ignored []string
}

// Differences names what keeps the tests from running in place.
func (e Extras) Differences() []string {
	names := slices.Clone(e.Doubtful)
	for _, name := range e.Filtered {
		names = append(names, "what a clean filter takes out of "+name)
	}
	for _, name := range e.Empty {
		names = append(names, "the empty folder in place of the submodule "+name)
	}
	return names
}

// Extras compares the user's work tree with a clone.
func (w *Workspace) Extras(ctx context.Context, change Change) (Extras, error) {
	extras := Extras{root: w.Dir, ignored: w.before.Ignored}
	links, err := w.before.Gitlinks(ctx)
	if err != nil {
		return extras, err
	}
	for _, link := range links {
		if link.Populated && !link.HasURL {
			extras.Doubtful = append(extras.Doubtful, link.Path)
		}
		if len(change.Commands) == 0 || !w.hasCopy(link) {
			continue
		}
		missed, err := w.mayMiss(ctx, link, change)
		if err != nil {
			return extras, err
		}
		if missed {
			extras.Empty = append(extras.Empty, link.Path)
		}
	}
	if extras.Filtered, err = w.before.FilteredEdits(ctx, w.repo.Config); err != nil {
		return extras, err
	}
	tree := ignored.Tree{Files: os.DirFS(w.Dir), Ignored: extras.ignored, Tracked: w.before.Tracked()}
	candidates := tree.Candidates()
	if len(candidates) == 0 {
		return extras, nil
	}
	diff := ignored.NewChange(change.Paths(), candidates)
	if err := w.repo.Diff(ctx, diff, change.Base, w.commit); err != nil {
		return extras, err
	}
	var searchErr error
	tree.BaseLines = func(word string) []string {
		lines, err := w.repo.CodeLines(ctx, cmp.Or(change.Base, w.repo.EmptyTree()), word)
		searchErr = cmp.Or(searchErr, err)
		return lines
	}
	extras.Doubtful = append(extras.Doubtful, tree.Forgotten(candidates, diff)...)
	return extras, searchErr
}

// LendFiles links the other ignored files, such as .env, into a private checkout.
func (e Extras) LendFiles(w *Workspace) error { return e.lend(w, false) }

// LendFolders does the same for the ignored folders that it lacks, such as node_modules.
func (e Extras) LendFolders(w *Workspace) error { return e.lend(w, true) }

func (e Extras) lend(w *Workspace, folders bool) error {
	entries := slices.DeleteFunc(slices.Clone(e.ignored), func(entry string) bool {
		return strings.HasSuffix(entry, "/") != folders
	})
	if err := ignored.Lend(e.root, w.Dir, entries, e.Doubtful); err != nil {
		return hint.Errorf("the tests must run without %q, which a clone will lack: %w", e.Differences(), err).
			Next("Commit them with git add -f, move them away, or run with --isolated")
	}
	return nil
}
