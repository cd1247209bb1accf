package notes

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
)

// maxEntries bounds a comparison: a few small trees can name each other billions of times.
const maxEntries = 5_000_000

// Changed lists the objects whose notes differ between two notes commits; an
// empty id stands for no notes. It reads only the trees that differ.
func Changed(repo *git.Repo, from, to string) ([]string, error) {
	if from == to {
		return nil, nil
	}
	c := comparison{repo: repo, balance: map[storedNote]int{}}
	var root folderPair
	for side, tip := range [...]string{from, to} {
		if tip != "" {
			root.trees[side] = []string{tip + "^{tree}"}
		}
	}
	if err := c.compare([]folderPair{root}); err != nil {
		return nil, unreadable(err)
	}
	changed := map[string]bool{}
	for note := range c.balance {
		changed[note.object] = true
	}
	return slices.Sorted(maps.Keys(changed)), nil
}

type storedNote struct{ object, blob string }

// folderPair is one fanout folder on both sides. A side has several trees if it spells the name in several cases.
type folderPair struct {
	prefix string
	trees  [2][]string
}

type comparison struct {
	repo *git.Repo
	// balance cancels out a note that only moved to another fanout depth.
	balance map[storedNote]int
	entries int
}

func (c *comparison) compare(pairs []folderPair) error {
	const foldersAtOnce = 256
	for batch := range slices.Chunk(pairs, foldersAtOnce) {
		var names []string
		for _, pair := range batch {
			names = append(append(names, pair.trees[0]...), pair.trees[1]...)
		}
		trees, err := c.repo.ReadTrees(names...)
		if err != nil {
			return err
		}
		var deeper []folderPair
		for _, pair := range batch {
			var sides [2][]git.Entry
			for side := range sides {
				count := len(pair.trees[side])
				sides[side], trees = slices.Concat(trees[:count]...), trees[count:]
				c.entries += len(sides[side])
			}
			deeper = append(deeper, c.weigh(pair.prefix, sides)...)
		}
		if c.entries > maxEntries {
			return fmt.Errorf("the notes differ in more than %d entries", maxEntries)
		}
		if err := c.compare(deeper); err != nil {
			return err
		}
	}
	return nil
}

// weigh enters a folder's notes in the balance and returns its subfolders that differ.
func (c *comparison) weigh(prefix string, sides [2][]git.Entry) (differing []folderPair) {
	folders := map[string][2][]string{}
	for side, entries := range sides {
		for _, entry := range entries {
			name := prefix + strings.ToLower(entry.Name)
			switch {
			case strings.Trim(name, "0123456789abcdef") != "":
			case entry.Mode.IsFile() && len(name) == c.repo.IDLength():
				note := storedNote{name, entry.ID}
				c.balance[note] += 2*side - 1
				if c.balance[note] == 0 {
					delete(c.balance, note)
				}
			case entry.IsDir() && len(entry.Name) == 2 && len(name) < c.repo.IDLength():
				trees := folders[name]
				trees[side] = append(trees[side], entry.ID)
				folders[name] = trees
			}
		}
	}
	for name, trees := range folders {
		if !slices.Equal(trees[0], trees[1]) {
			differing = append(differing, folderPair{prefix: name, trees: trees})
		}
	}
	return differing
}

// Blobs returns the ids of the blobs that hold the notes on each object that has any.
func (s *Store) Blobs(objects ...string) (map[string][]string, error) {
	found, err := s.find(objects)
	if err != nil {
		return nil, unreadable(err)
	}
	blobs := make(map[string][]string, len(found))
	for _, file := range found {
		blobs[file.object] = append(blobs[file.object], file.blob)
	}
	return blobs, nil
}
