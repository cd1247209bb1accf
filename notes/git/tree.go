package git

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Entry is one name in a tree.
type Entry struct {
	Name string
	Mode filemode.FileMode
	ID   string
}

// IsDir reports whether the entry is a tree.
func (e Entry) IsDir() bool { return e.Mode == filemode.Dir }

// Tree is a tree object, kept as git sent it: most readers want one name of
// hundreds. go-git's decoder is of no use here: it knows only one hash length.
type Tree struct {
	data    []byte
	idBytes int
	entries []span
}

// span is where an entry's parts lie in a tree's data. Its id follows the name's NUL.
type span struct{ mode, name, nul uint32 }

// Trees reads trees; a name may be "<commit>^{tree}".
func (r *Repo) Trees(names ...string) ([]Tree, error) {
	objects, err := r.Read(names...)
	if err != nil {
		return nil, err
	}
	trees := make([]Tree, len(objects))
	for i, object := range objects {
		trees[i] = Tree{data: object.Data, idBytes: r.IDLength() / 2}
		if object.Kind != "tree" || !trees[i].index() {
			return nil, fmt.Errorf("object %s is not a readable tree", object.ID)
		}
	}
	return trees, nil
}

func (t *Tree) index() (ok bool) {
	const longestMode, usualText = 7, 16
	t.entries = make([]span, 0, len(t.data)/(t.idBytes+usualText))
	for at := 0; at < len(t.data); {
		rest, digits := t.data[at:], 0
		for digits < len(rest) && '0' <= rest[digits] && rest[digits] <= '7' {
			digits++
		}
		nul := bytes.IndexByte(rest, 0)
		if digits == 0 || digits > longestMode || nul < 0 || rest[digits] != ' ' || len(rest) <= nul+t.idBytes {
			return false
		}
		t.entries = append(t.entries, span{mode: uint32(at), name: uint32(at + digits + 1), nul: uint32(at + nul)})
		at += nul + 1 + t.idBytes
	}
	return true
}

func (t Tree) name(s span) []byte { return t.data[s.name:s.nul] }

func (t Tree) entry(s span) Entry {
	mode, _ := filemode.New(string(t.data[s.mode : s.name-1])) // index vouches for the digits
	return Entry{Name: string(t.name(s)), Mode: mode, ID: hex.EncodeToString(t.data[s.nul+1:][:t.idBytes])}
}

// Entries lists the whole tree.
func (t Tree) Entries() []Entry {
	entries := make([]Entry, len(t.entries))
	for i, s := range t.entries {
		entries[i] = t.entry(s)
	}
	return entries
}

// Find returns the entry called name, or the zero Entry.
func (t Tree) Find(name string) Entry {
	for _, s := range t.entries {
		if string(t.name(s)) == name {
			return t.entry(s)
		}
	}
	return Entry{}
}

// ReadTrees returns the entries of each tree.
func (r *Repo) ReadTrees(names ...string) ([][]Entry, error) {
	trees, err := r.Trees(names...)
	entries := make([][]Entry, len(trees))
	for i, tree := range trees {
		entries[i] = tree.Entries()
	}
	return entries, err
}

// ReadFile returns a file of a commit, following symbolic links that stay
// inside it. It walks the trees itself because "<commit>:<path>" gives the same
// answer for a file that is not there and for an object that is lost.
func (r *Repo) ReadFile(commit, file string) (data []byte, found bool, err error) {
	const maxLinks = 8
	for range maxLinks {
		entry := Entry{Mode: filemode.Dir, ID: commit + "^{tree}"}
		for name := range strings.SplitSeq(path.Clean(file), "/") {
			if entry, err = r.child(entry, name); err != nil || entry.ID == "" {
				return nil, false, err
			}
		}
		if !entry.Mode.IsFile() {
			return nil, false, nil
		}
		blobs, err := r.Read(entry.ID)
		if err != nil {
			return nil, false, fmt.Errorf("read %s: %w", file, err)
		}
		if entry.Mode != filemode.Symlink {
			return blobs[0].Data, true, nil
		}
		file = path.Join(path.Dir(file), string(blobs[0].Data))
	}
	return nil, false, fmt.Errorf("read %s: too many symbolic links", file)
}

func (r *Repo) child(parent Entry, name string) (Entry, error) {
	if !parent.IsDir() {
		return Entry{}, nil
	}
	trees, err := r.Trees(parent.ID)
	if err != nil {
		return Entry{}, err
	}
	return trees[0].Find(name), nil
}
