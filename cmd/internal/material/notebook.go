package material

import (
	"bytes"
	"context"
	"path"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/patch"
)

// maxNotebook is the size of the largest notebook that is read into memory.
const maxNotebook = 256 << 20

// stripNotebooks replaces each notebook in changes by a copy without its
// embedded images, and names those that had any.
func (r *Reader) stripNotebooks(ctx context.Context, changes []git.Change) (withImages []string, err error) {
	for i, c := range changes {
		if !strings.EqualFold(path.Ext(c.Path), ".ipynb") || c.Old.ID == c.New.ID || r.leftOut(c) {
			continue
		}
		if changes[i].Old, err = r.withoutImages(ctx, c.Old); err != nil {
			return nil, err
		}
		if changes[i].New, err = r.withoutImages(ctx, c.New); err != nil {
			return nil, err
		}
		if changes[i].New != c.New {
			withImages = append(withImages, c.Path)
		}
	}
	return withImages, nil
}

func (r *Reader) withoutImages(ctx context.Context, notebook git.Content) (git.Content, error) {
	if !notebook.IsFile() {
		return notebook, nil
	}
	found, err := r.repo.Lookup(notebook.ID)
	if err != nil || found[0].ID == "" || found[0].Size > maxNotebook {
		return notebook, err // the diff tells of a missing object
	}
	var content bytes.Buffer
	if err := r.repo.CopyBlob(ctx, &content, found[0]); err != nil {
		return notebook, err
	}
	notebook.ID, err = r.repo.WriteBlob(patch.WithoutImages(content.Bytes()))
	return notebook, err
}
