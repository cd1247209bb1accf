package material

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/patch"
)

// maxPointer is the size that the Git LFS specification allows a pointer.
const maxPointer = 1024

var (
	errUnavailable = errors.New("the content is not in this clone, or too large to read")
	errBinary      = errors.New("the content is binary")
)

// lfsDigest returns the SHA-256 that a Git LFS pointer names, or "" for any other text.
func lfsDigest(text []byte) string {
	if !bytes.HasPrefix(text, []byte("version https://git-lfs.github.com/spec/v1")) {
		return ""
	}
	_, rest, _ := strings.Cut(string(text), "\noid sha256:")
	digest, _, _ := strings.Cut(rest, "\n")
	digest = strings.TrimSpace(digest)
	if sum, err := hex.DecodeString(digest); err != nil || len(sum) != sha256.Size {
		return ""
	}
	return digest
}

// lfsPointers maps the ids of those versions that are pointers to the digests that they name.
func (r *Reader) lfsPointers(versions []git.Content) (map[string]string, error) {
	var ids, small []string
	for _, version := range versions {
		if version.IsFile() {
			ids = append(ids, version.ID)
		}
	}
	found, err := r.repo.Lookup(ids...)
	if err != nil {
		return nil, err
	}
	for _, blob := range found {
		if blob.Size > 2*sha256.Size && blob.Size < maxPointer {
			small = append(small, blob.ID)
		}
	}
	blobs, err := r.repo.Read(small...)
	pointers := map[string]string{}
	for _, blob := range blobs {
		digest := lfsDigest(blob.Data)
		if digest != "" {
			pointers[blob.ID] = digest
		}
	}
	return pointers, err
}

// addLFS follows the diff of each pointer with that of the text it stands for.
func (r *Reader) addLFS(ctx context.Context, diff *patch.Patch, changes []git.Change, room int) error {
	var versions []git.Content
	for _, c := range changes {
		versions = append(versions, c.Old, c.New)
	}
	pointers, err := r.lfsPointers(versions)
	if err != nil {
		return err
	}
	room -= diff.Size()
	for _, c := range changes {
		// The pointer's own diff is the whole story of a file that is deleted or leaves LFS.
		if pointers[c.New.ID] == "" {
			continue
		}
		text, err := r.lfsDiff(ctx, c, pointers, room)
		switch {
		case errors.Is(err, errBinary):
			diff.Binary = append(diff.Binary, c.Path)
		case errors.Is(err, errUnavailable) || tooLarge(err):
			diff.LFS = append(diff.LFS, c.Path)
		case err != nil:
			return err
		default:
			diff.Append(text, "The content in Git LFS, for which the repository holds a pointer")
			room -= text.Size()
		}
	}
	return nil
}

func (r *Reader) lfsDiff(ctx context.Context, c git.Change, pointers map[string]string, room int) (patch.Patch, error) {
	var err error
	if c.New.ID, err = r.lfsBlob(c.Path, pointers[c.New.ID]); err != nil {
		return patch.Patch{}, err
	}
	digest := pointers[c.Old.ID]
	if digest != "" {
		// Git LFS fetches only what is checked out. Without the old text, all of the new one is shown.
		if c.Old.ID, err = r.lfsBlob(c.OldPath, digest); err != nil {
			c.Old = git.Content{}
		}
	}
	changes := []git.Change{c}
	withImages, err := r.stripNotebooks(ctx, changes)
	if err != nil {
		return patch.Patch{}, err
	}
	text, err := r.diff(ctx, changes, room)
	text.Images = withImages
	return text, err
}

// lfsBlob copies text from a local LFS store into the overlay. Nothing is downloaded.
func (r *Reader) lfsBlob(path, digest string) (id string, err error) {
	for _, store := range r.lfsStores() {
		content, err := readText(filepath.Join(store, "objects", digest[:2], digest[2:4], digest), path)
		if errors.Is(err, errBinary) {
			return "", err
		}
		sum := sha256.Sum256(content)
		if err == nil && hex.EncodeToString(sum[:]) == digest {
			return r.repo.WriteBlob(content)
		}
	}
	return "", errUnavailable
}

func (r *Reader) lfsStores() []string {
	own := cmp.Or(r.repo.Config.Get("lfs.storage"), "lfs")
	if !filepath.IsAbs(own) {
		own = filepath.Join(r.repo.CommonDir, own)
	}
	stores := []string{own}
	for _, gitDir := range r.borrowed {
		stores = append(stores, filepath.Join(gitDir, "lfs"))
	}
	return stores
}

// readText returns a file that has text to show. Of one that is too large, it reads only the start.
func readText(name, path string) ([]byte, error) {
	const sample = 64 << 10
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, sample))
	if err != nil {
		return nil, err
	}
	binary := patch.IsBinary(path, start)
	info, err := file.Stat()
	if err != nil || info.Size() > git.MaxObject {
		if binary {
			return nil, errBinary
		}
		return nil, errUnavailable
	}
	rest, err := io.ReadAll(file)
	content := slices.Concat(start, rest)
	if binary && patch.CodeIn(path, content) == "" {
		return nil, errBinary
	}
	return content, err
}

func tooLarge(err error) bool {
	_, ok := errors.AsType[*patch.TooLargeError](err)
	return ok
}
