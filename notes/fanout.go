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

// pathOf is where a new note goes.
func pathOf(object string) string { return object[:2] + "/" + object[2:] }

// ObjectAt is the object, or the start of the objects, that a path in a notes tree is about.
func ObjectAt(path string) string { return strings.ToLower(strings.ReplaceAll(path, "/", "")) }

// treeCache holds the notes trees read so far. Git reads their names in either case.
type treeCache map[string]git.CaselessTree

// find looks for the notes on objects at every fanout depth of every tip, one
// round trip a depth. It walks the trees itself so that a lost object is an
// error and not an absent note.
func (s *Store) find(objects []string) ([]noteFile, error) {
	type search struct{ object, tree, dir, rest string }
	s.mu.Lock()
	defer s.mu.Unlock()
	searches := make([]search, 0, len(s.tips)*len(objects))
	for _, tip := range s.tips {
		root := tip + "^{tree}"
		for _, object := range objects {
			searches = append(searches, search{object: object, tree: root, rest: object})
		}
	}
	found := make([]noteFile, 0, len(objects))
	type stored struct{ object, blob string }
	seen := make(map[stored]bool, len(objects))
	for len(searches) > 0 {
		trees := make([]string, len(searches))
		for i, at := range searches {
			trees[i] = at.tree
		}
		if err := s.loadTrees(trees); err != nil {
			return nil, err
		}
		deeper := make([]search, 0, len(searches))
		for _, at := range searches {
			entries := s.trees[at.tree]
			for _, entry := range entries.Find(at.rest) {
				key := stored{at.object, entry.ID}
				if entry.Mode.IsFile() && !seen[key] {
					seen[key] = true
					found = append(found, noteFile{object: at.object, path: at.dir + entry.Name, blob: entry.ID})
				}
			}
			for _, entry := range entries.Find(at.rest[:2]) {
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
	names = slices.DeleteFunc(names, func(name string) bool {
		_, loaded := s.trees[name]
		return loaded
	})
	slices.Sort(names)
	names = slices.Compact(names)
	trees, err := s.repo.Trees(names...)
	for i, tree := range trees {
		s.trees[names[i]] = tree.Caseless()
	}
	return err
}
