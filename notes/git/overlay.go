package git

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/runner/scratch"
)

// Overlay is a repository with a temporary object store on top. Git can then
// compare content that no commit holds, and the user's store stays as it is.
// It is not safe for concurrent use.
type Overlay struct {
	*Repo
	store   string
	remove  func()
	written map[string]bool
	zipper  *zlib.Writer
}

// NewOverlay returns an overlay on the repository. Call Close when done.
func (r *Repo) NewOverlay(ctx context.Context) (*Overlay, error) {
	store, remove, err := scratch.Dir()
	if err != nil {
		return nil, err
	}
	const variable = "GIT_ALTERNATE_OBJECT_DIRECTORIES="
	stores := `"` + quotePath(store) + `"`
	for _, setting := range r.env {
		if others, ok := strings.CutPrefix(setting, variable); ok {
			stores += string(os.PathListSeparator) + others
		}
	}
	view := &Repo{
		Root: r.Root, GitDir: r.GitDir, CommonDir: r.CommonDir, Shallow: r.Shallow, Head: r.Head, Config: r.Config,
		site: site{dir: r.dir, env: append(slices.Clone(r.env), variable+stores)}, sha256: r.sha256,
	}
	if view.objects, err = view.startObjectReader(ctx); err != nil {
		remove()
		return nil, err
	}
	return &Overlay{Repo: view, store: store, remove: remove, written: map[string]bool{}}, nil
}

// Close removes the temporary store.
func (o *Overlay) Close() {
	o.objects.close()
	o.remove()
}

// Borrow makes the objects of other git directories readable too, in place of those borrowed before.
func (o *Overlay) Borrow(ctx context.Context, gitDirs []string) error {
	var list strings.Builder
	for _, dir := range gitDirs {
		fmt.Fprintf(&list, "\"%s\"\n", quotePath(filepath.Join(dir, "objects")))
	}
	if err := o.writeFile([]byte(list.String()), "info", "alternates"); err != nil {
		return err
	}
	reader, err := o.startObjectReader(ctx) // a running git does not read the list again
	if err != nil {
		return err
	}
	o.objects.close()
	o.objects = reader
	return nil
}

func (o *Overlay) writeFile(data []byte, folder, name string) error {
	if err := os.MkdirAll(filepath.Join(o.store, folder), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(o.store, folder, name), data, 0o600)
}

// WriteBlob stores content and returns its id.
func (o *Overlay) WriteBlob(content []byte) (string, error) { return o.writeObject("blob", content) }

// writeObject writes a loose object itself, as go-git does so for SHA-1 only.
func (o *Overlay) writeObject(kind string, content []byte) (string, error) {
	id := o.HashObject(kind, content)
	if o.written[id] {
		return id, nil
	}
	if o.zipper == nil {
		o.zipper, _ = zlib.NewWriterLevel(nil, zlib.NoCompression) // fails only for an unknown level
	}
	var loose bytes.Buffer
	o.zipper.Reset(&loose)
	fmt.Fprintf(o.zipper, "%s %d\x00", kind, len(content))
	_, err := o.zipper.Write(content)
	err = errors.Join(err, o.zipper.Close(), o.writeFile(loose.Bytes(), id[:2], id[2:]))
	o.written[id] = err == nil
	return id, err
}

// WriteTree stores a tree that holds these paths and nothing else, and returns its id.
func (o *Overlay) WriteTree(files map[string]Content) (string, error) {
	entries := map[string]Content{} // a folder's name ends in a slash, which is how git sorts it
	folders := map[string]map[string]Content{}
	for path, content := range files {
		name, rest, inFolder := strings.Cut(path, "/")
		switch {
		case content.ID == "":
		case !inFolder:
			entries[name] = content
		case folders[name] == nil:
			folders[name] = map[string]Content{rest: content}
		default:
			folders[name][rest] = content
		}
	}
	for name, inside := range folders {
		if entries[name].ID != "" {
			return "", fmt.Errorf("%q is both a file and a folder", name)
		}
		id, err := o.WriteTree(inside)
		if err != nil {
			return "", err
		}
		entries[name+"/"] = Content{filemode.Dir, id}
	}
	var tree []byte
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		tree = fmt.Appendf(tree, "%o %s\x00", uint32(entries[name].Mode), strings.TrimSuffix(name, "/"))
		tree, _ = hex.AppendDecode(tree, []byte(entries[name].ID)) // ids come from git
	}
	return o.writeObject("tree", tree)
}

// MergeText merges the changes from base to ours and from base to theirs, line
// by line, with no attribute or merge driver. Conflicts stay in the result,
// between markers that carry the two labels.
func (o *Overlay) MergeText(ctx context.Context, ours, base, theirs []byte, labels [2]string) ([]byte, error) {
	const folder, mostConflicts = "merge", 127
	args := []string{"merge-file", "--stdout", "-L", labels[0], "-L", "base", "-L", labels[1]}
	for i, content := range [][]byte{ours, base, theirs} {
		if err := o.writeFile(content, folder, strconv.Itoa(i)); err != nil {
			return nil, err
		}
		args = append(args, filepath.Join(o.store, folder, strconv.Itoa(i)))
	}
	out, err := o.run(ctx, call{args: args, config: []string{"merge.conflictStyle=merge"}, mode: proc.Brief})
	if conflicts := proc.Status(err); conflicts < 0 || conflicts > mostConflicts {
		return nil, err
	}
	return []byte(out), nil
}
