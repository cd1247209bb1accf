package notes

import (
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
)

// noteFile is where one object's note is stored.
type noteFile struct {
	object string
	path   string
	blob   string
}

// treeCache holds the entries of trees by lower-case name: git reads notes in either case.
type treeCache map[string]map[string][]git.Entry

// find looks for the notes on objects at every fanout depth of every tip, one
// round trip a depth. It walks the trees itself so that a lost object is an
// error and not an absent note.
func (s *Store) find(objects []string) ([]noteFile, error) {
	type search struct{ object, tree, dir, rest string }
	var searches []search
	for _, tip := range s.tips {
		for _, object := range objects {
			searches = append(searches, search{object: object, tree: tip + "^{tree}", rest: object})
		}
	}
	var found []noteFile
	type stored struct{ object, blob string }
	seen := map[stored]bool{}
	for len(searches) > 0 {
		trees := make([]string, len(searches))
		for i, at := range searches {
			trees[i] = at.tree
		}
		if err := s.loadTrees(trees); err != nil {
			return nil, err
		}
		var deeper []search
		for _, at := range searches {
			entries := s.trees[at.tree]
			for _, entry := range entries[at.rest] {
				if key := (stored{at.object, entry.ID}); entry.Mode.IsFile() && !seen[key] {
					seen[key] = true
					found = append(found, noteFile{object: at.object, path: at.dir + entry.Name, blob: entry.ID})
				}
			}
			for _, entry := range entries[at.rest[:2]] {
				if entry.IsDir() && len(at.rest) > 2 {
					deeper = append(deeper, search{object: at.object, tree: entry.ID, dir: at.dir + entry.Name + "/", rest: at.rest[2:]})
				}
			}
		}
		searches = deeper
	}
	return found, nil
}

func (s *Store) loadTrees(names []string) error {
	names = slices.DeleteFunc(names, func(name string) bool { return s.trees[name] != nil })
	slices.Sort(names)
	names = slices.Compact(names)
	trees, err := s.repo.ReadTrees(names...)
	for i, entries := range trees {
		byName := make(map[string][]git.Entry, len(entries))
		for _, entry := range entries {
			name := strings.ToLower(entry.Name)
			byName[name] = append(byName[name], entry)
		}
		s.trees[names[i]] = byName
	}
	return err
}
