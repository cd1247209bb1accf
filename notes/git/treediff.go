package git

import (
	"bytes"
	"cmp"
	"slices"
)

// FileChange is a path whose entry differs between two trees. The zero Entry is no file.
type FileChange struct {
	Path     string
	From, To Entry
}

// ChangedFiles compares two commits or trees without starting a process; an empty
// from is the empty tree. A rename counts under both names.
func (r *Repo) ChangedFiles(from, to string) ([]FileChange, error) {
	root := FileChange{To: Entry{ID: to + "^{tree}"}}
	if from != "" {
		root.From.ID = from + "^{tree}"
	}
	var files []FileChange
	for folders := []FileChange{root}; len(folders) > 0; {
		var names []string
		for _, folder := range folders {
			names = append(names, cmp.Or(folder.From.ID, r.EmptyTree()), cmp.Or(folder.To.ID, r.EmptyTree()))
		}
		trees, err := r.Trees(names...)
		if err != nil {
			return nil, err
		}
		var deeper []FileChange
		for i, folder := range folders {
			for _, change := range differing(trees[2*i], trees[2*i+1]) {
				change.Path = folder.Path + change.Path
				if change.From.IsDir() || change.To.IsDir() {
					deeper = append(deeper, change)
				} else {
					files = append(files, change)
				}
			}
		}
		folders = deeper
	}
	slices.SortFunc(files, func(a, b FileChange) int { return cmp.Compare(a.Path, b.Path) })
	return files, nil
}

// differing pairs the entries that two trees do not share. A folder's path ends in a slash,
// so it never pairs with a file of its name.
func differing(from, to Tree) []FileChange {
	a, b := from.entries, to.entries
	var changes []FileChange
	for len(a) > 0 || len(b) > 0 {
		if len(a) > 0 && len(b) > 0 && bytes.Equal(from.raw(a[0]), to.raw(b[0])) {
			a, b = a[1:], b[1:]
			continue
		}
		var old, current Entry
		if len(a) > 0 {
			old = from.entry(a[0])
		}
		if len(b) > 0 {
			current = to.entry(b[0])
		}
		switch order := cmp.Compare(old.sortName(), current.sortName()); {
		case len(b) == 0 || len(a) > 0 && order < 0:
			changes, a = append(changes, FileChange{Path: old.sortName(), From: old}), a[1:]
		case len(a) == 0 || order > 0:
			changes, b = append(changes, FileChange{Path: current.sortName(), To: current}), b[1:]
		default:
			changes, a, b = append(changes, FileChange{Path: old.sortName(), From: old, To: current}), a[1:], b[1:]
		}
	}
	return changes
}

func (t Tree) raw(s span) []byte { return t.data[s.mode : int(s.nul)+1+t.idBytes] }

// sortName is the name by which git orders a tree.
func (e Entry) sortName() string {
	if e.IsDir() {
		return e.Name + "/"
	}
	return e.Name
}
