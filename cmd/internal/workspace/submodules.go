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
		needed, err := w.mayMiss(ctx, link, change)
		if err != nil {
			return err
		}
		if needed {
			return uninitialised(link)
		}
	}
	return nil
}

// mayMiss reports whether a submodule is empty and the tests may need it. A runner finds tests
// without naming their folder, so that is any submodule but one for the documentation.
// That one is needed if the range changes it, or the code or a test command names it.
func (w *Workspace) mayMiss(ctx context.Context, link git.Gitlink, change Change) (bool, error) {
	if !link.HasURL || link.Populated || link.Optional {
		return false, nil
	}
	if !slices.ContainsFunc(strings.Split(link.Path, "/"), holdsDocumentation) {
		return true, nil
	}
	if slices.Contains(change.Paths(), link.Path) || strings.Contains(strings.Join(change.Commands, " "), link.Path) {
		return true, nil
	}
	parent, name := path.Split(link.Path)
	if parent == "" {
		return w.repo.CodeMentions(ctx, w.commit, name)
	}
	return w.repo.CodeMentions(ctx, w.commit, name, parent+"*")
}

func holdsDocumentation(folder string) bool {
	return slices.Contains([]string{"doc", "docs", "theme", "themes", "_themes", "website", "wiki"}, strings.ToLower(folder))
}

// hasCopy reports whether the clone has initialised a submodule, so that a private checkout
// can have it although this work tree does not.
func (w *Workspace) hasCopy(link git.Gitlink) bool {
	return !link.Nested && w.repo.Config.Get("submodule."+link.Name+".url") != ""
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
