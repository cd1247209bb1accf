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

// ReadTrees returns the entries of each tree; a name may be "<commit>^{tree}".
// go-git's decoder is of no use here: it knows only one hash length.
func (r *Repo) ReadTrees(names ...string) ([][]Entry, error) {
	objects, err := r.Read(names...)
	if err != nil {
		return nil, err
	}
	trees := make([][]Entry, len(objects))
	idBytes := r.IDLength() / 2
	for i, object := range objects {
		for data := object.Data; len(data) > 0; {
			head, rest, _ := bytes.Cut(data, []byte{0})
			digits, name, _ := strings.Cut(string(head), " ")
			mode, err := filemode.New(digits)
			if object.Kind != "tree" || err != nil || len(rest) < idBytes {
				return nil, fmt.Errorf("object %s is not a readable tree", object.ID)
			}
			trees[i] = append(trees[i], Entry{Name: name, Mode: mode, ID: hex.EncodeToString(rest[:idBytes])})
			data = rest[idBytes:]
		}
	}
	return trees, nil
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
	trees, err := r.ReadTrees(parent.ID)
	if err != nil {
		return Entry{}, err
	}
	for _, entry := range trees[0] {
		if entry.Name == name {
			return entry, nil
		}
	}
	return Entry{}, nil
}
