package material

import (
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"example.com/git-twoengines/notes/git"
)

// files looks up paths in commits, reading each folder once. After a failure
// its answers mean nothing, and err says so.
type files struct {
	repo    *git.Repo
	folders map[string]map[string]git.Content
	err     error
}

func newFiles(repo *git.Repo) *files {
	return &files{repo: repo, folders: map[string]map[string]git.Content{}}
}

// at returns what the commit has at path. A folder counts as nothing, as in a diff.
func (f *files) at(commit, path string) git.Content {
	if commit == "" {
		return git.Content{}
	}
	found := git.Content{Mode: filemode.Dir, ID: commit + "^{tree}"}
	for name := range strings.SplitSeq(path, "/") {
		if found.Mode != filemode.Dir {
			return git.Content{}
		}
		found = f.folder(found.ID)[name]
	}
	switch found.Mode {
	case filemode.Dir:
		return git.Content{}
	case filemode.Deprecated:
		found.Mode = filemode.Regular
	}
	return found
}

func (f *files) folder(tree string) map[string]git.Content {
	entries, read := f.folders[tree]
	if read || f.err != nil {
		return entries
	}
	trees, err := f.repo.Trees(tree)
	if err != nil {
		f.err = err
		return nil
	}
	entries = map[string]git.Content{}
	for _, entry := range trees[0].Entries() {
		entries[entry.Name] = git.Content{Mode: entry.Mode, ID: entry.ID}
	}
	f.folders[tree] = entries
	return entries
}
