package workspace

import (
	"context"
	"path"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
)

// CheckSubmodules refuses a range that commits a nested clone, and a folder
// that lacks a submodule which the tests may need.
func (w *Workspace) CheckSubmodules(ctx context.Context, change Change) error {
	links, err := w.before.Gitlinks(ctx)
	if err != nil {
		return err
	}
	for _, link := range links {
		if !link.HasURL && slices.Contains(change.Paths(), link.Path) {
			return nestedClone(link)
		}
		if !link.HasURL || link.Populated || link.Optional {
			continue
		}
		needed, err := w.mayNeed(ctx, link, change)
		if err != nil {
			return err
		}
		if needed {
			return uninitialised(link)
		}
	}
	return nil
}

// mayNeed reports whether the range changes a submodule, or the code or a test command names it.
func (w *Workspace) mayNeed(ctx context.Context, link git.Gitlink, change Change) (bool, error) {
	if slices.Contains(change.Paths(), link.Path) || strings.Contains(strings.Join(change.Commands, " "), link.Path) {
		return true, nil
	}
	parent, name := path.Split(link.Path)
	if parent == "" {
		return w.repo.CodeMentions(ctx, w.commit, name)
	}
	return w.repo.CodeMentions(ctx, w.commit, name, parent+"*")
}

func nestedClone(link git.Gitlink) error {
	return hint.Errorf("%q is a repository of its own that .gitmodules does not name, "+
		"so a clone gets an empty folder", link.Path).
		Next("Run git rm --cached %s, then git submodule add <url> %[1]s, and commit\n"+
			"To commit its files instead, move its .git folder away after the first step, then git add %[1]s",
			display.ShellWord(link.Path))
}

func uninitialised(link git.Gitlink) error {
	command := "git submodule update --init --recursive"
	if !link.Nested {
		command += " -- " + display.ShellWord(link.Path)
	}
	return hint.Errorf("the submodule %q is not initialised, so the tests may pass by leaving it out", link.Path).
		Next("With the commit checked out, run: %s\nIf no test needs it, commit update = none for it in .gitmodules", command)
}
