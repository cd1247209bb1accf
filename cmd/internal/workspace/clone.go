package workspace

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/ignored"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
)

// Change is the range whose tests are about to run.
type Change struct {
	Base     string          // empty for the empty tree
	Paths    func() []string // called only when they matter
	Commands []string
}

// Extras is what the user's work tree has and a clone will lack.
type Extras struct {
	// Doubtful lists what the tests must pass without: new files that git ignores, and nested clones.
	Doubtful []string

	root    string
	ignored []string
}

// CompareWithClone refuses a folder that lacks a submodule which the tests may
// need, and a range that commits a nested clone. It returns what else sets the folder apart.
func (w *Workspace) CompareWithClone(ctx context.Context, change Change) (Extras, error) {
	extras := Extras{root: w.Dir}
	links, err := w.before.Gitlinks(ctx)
	if err != nil {
		return extras, err
	}
	for _, link := range links {
		if err := w.checkGitlink(ctx, link, change); err != nil {
			return extras, err
		}
		if link.Populated && !link.HasURL {
			extras.Doubtful = append(extras.Doubtful, link.Path)
		}
	}
	if w.Private {
		return Extras{}, nil
	}
	if extras.ignored, err = w.repo.Ignored(ctx); err != nil {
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
	extras.Doubtful = append(extras.Doubtful, tree.Forgotten(candidates, diff)...)
	return extras, nil
}

func (w *Workspace) checkGitlink(ctx context.Context, link git.Gitlink, change Change) error {
	if link.HasURL && (link.Populated || link.Optional) {
		return nil
	}
	changed, word := slices.Contains(change.Paths(), link.Path), display.ShellWord(link.Path)
	if !link.HasURL {
		if !changed {
			return nil
		}
		return hint.Errorf("%q is a repository of its own that .gitmodules does not name, so a clone gets an empty folder", link.Path).
			Next("Run git rm --cached %s, then git submodule add <url> %[1]s, and commit\n"+
				"To commit its files instead, move its .git folder away after the first step, then git add %[1]s", word)
	}
	name := path.Base(link.Path)
	needed := changed || slices.ContainsFunc(change.Commands, func(command string) bool { return strings.Contains(command, link.Path) })
	if !needed {
		var err error
		if needed, err = w.repo.CodeMentions(ctx, w.commit, name, path.Dir(link.Path)+"/*"); err != nil || !needed {
			return err
		}
	}
	top, _, _ := strings.Cut(link.Path, "/")
	if link.Nested {
		word = display.ShellWord(top)
	}
	return hint.Errorf("the submodule %q is not initialised, so the tests may pass by leaving it out", link.Path).
		Next("With the commit checked out, run: git submodule update --init --recursive -- %s\n"+
			"If no test needs it, commit update = none for it in .gitmodules", word)
}

// LendTo gives a private checkout the other ignored files, such as .env, and
// if asked the ignored folders too, such as node_modules. They are links.
func (e Extras) LendTo(w *Workspace, folders bool) error {
	entries := slices.DeleteFunc(slices.Clone(e.ignored), func(entry string) bool {
		return !folders && strings.HasSuffix(entry, "/")
	})
	if err := ignored.Lend(e.root, w.Dir, entries, e.Doubtful); err != nil {
		return hint.Errorf("the tests must run without %q, which a clone will lack: %w", e.Doubtful, err).
			Next("Commit them with git add -f, move them away, or run with --isolated")
	}
	return nil
}
