package git

import (
	"cmp"
	"slices"
	"strings"
)

// CaselessTree finds many names quickly, whatever their case, as git does in a notes tree.
type CaselessTree struct {
	tree Tree
	keys []uint64 // of tree.entries, ascending
}

// Caseless indexes the tree, trusting nothing about its stored order.
func (t Tree) Caseless() CaselessTree {
	c := CaselessTree{tree: t, keys: make([]uint64, len(t.entries))}
	for i, s := range t.entries {
		c.keys[i] = searchKey(t.name(s))
	}
	if !slices.IsSorted(c.keys) {
		slices.Sort(c.keys)
		c.tree.entries = slices.SortedStableFunc(slices.Values(t.entries), func(a, b span) int {
			return cmp.Compare(searchKey(t.name(a)), searchKey(t.name(b)))
		})
	}
	return c
}

// Find returns every entry called name.
func (c CaselessTree) Find(name string) []Entry {
	key := searchKey(name)
	var found []Entry
	for i, _ := slices.BinarySearch(c.keys, key); i < len(c.keys) && c.keys[i] == key; i++ {
		entry := c.tree.entry(c.tree.entries[i])
		if strings.EqualFold(entry.Name, name) {
			found = append(found, entry)
		}
	}
	return found
}

// searchKey packs a name's first eight bytes, with the bit that tells ASCII cases apart set.
func searchKey[Text []byte | string](name Text) (key uint64) {
	for i := range min(len(name), 8) {
		key |= uint64(name[i]|0x20) << (56 - 8*i)
	}
	return key
}
