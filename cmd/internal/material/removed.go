package material

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/verdict/record"
)

// How much is shown of what only the history keeps.
const (
	maxRemovedFile  = 8 << 10
	maxRemovedTotal = 64 << 10
	headerBytes     = 300
)

// removedText is the lines that commits add to a file and later ones remove, with or without the file.
type removedText struct {
	path    string
	commits []string // that add them
	stays   bool     // the file does
	text    []byte   // nil if it is too much to show
	digest  record.Digest
}

// add takes in what one more commit adds.
func (t *removedText) add(commit string, text []byte) {
	fits := len(t.text)+len(text) <= maxRemovedFile && (t.text != nil || t.commits == nil)
	if fits {
		t.text = append(t.text, text...)
	} else {
		t.text = nil
	}
	t.commits = append(t.commits, commit)
	t.digest = record.DigestOf(t.path, string(t.digest), string(text))
}

// findRemoved lists what the commits write and the tip does not keep. Files that are gone come first.
func (r *Reader) findRemoved(ctx context.Context, ids []string, base, tip string) ([]removedText, error) {
	changes, err := r.repo.CommitChanges(ctx, ids)
	if err != nil {
		return nil, err
	}
	// Content that the base or the tip has under any of these names was only moved.
	known, last := map[string]bool{"": true}, map[string]git.Content{}
	files := newFiles(r.repo.Repo)
	for _, c := range changes {
		last[c.Path] = files.at(tip, c.Path)
		known[files.at(base, c.Path).ID], known[last[c.Path].ID] = true, true
	}
	versions := map[string][]git.Change{}
	for _, c := range changes {
		if !known[c.New.ID] && c.New.Mode != filemode.Submodule {
			versions[c.Path] = append(versions[c.Path], c)
		}
	}
	if files.err != nil || len(versions) == 0 {
		return nil, files.err
	}
	kept := lineSet{}
	for path, content := range last {
		if !r.excluded(path) {
			if err := kept.addFile(r.repo.Repo, content); err != nil {
				return nil, err
			}
		}
	}
	var gone, staying []removedText
	for _, path := range slices.Sorted(maps.Keys(versions)) {
		texts, err := r.removedFrom(removedText{path: path, stays: last[path].ID != ""}, versions[path], kept)
		if err != nil {
			return nil, err
		}
		if last[path].ID == "" {
			gone = append(gone, texts...)
		} else {
			staying = append(staying, texts...)
		}
	}
	return append(gone, staying...), nil
}

// removedFrom fills in a file's removedText from its versions. An LFS pointer,
// and a version that is not read, each get an entry of their own.
func (r *Reader) removedFrom(file removedText, versions []git.Change, kept lineSet) ([]removedText, error) {
	var texts []removedText
	joined, taken := file, lineSet{}
	for _, c := range versions {
		var data []byte
		if !r.excluded(c.Path) {
			blobs, err := r.repo.ReadSmall(c.New.ID)
			if err != nil {
				return nil, err
			}
			data = blobs[0].Data
		}
		if data == nil || lfsDigest(data) != "" {
			whole := file
			whole.commits, whole.text, whole.digest = []string{c.Commit}, data, record.DigestOf(c.Path, c.New.ID)
			texts = append(texts, whole)
			continue
		}
		before := lineSet{}
		if err := before.addFile(r.repo.Repo, c.Old); err != nil {
			return nil, err
		}
		added := linesNotIn(data, kept, before, taken)
		if len(added) > 0 {
			joined.add(c.Commit, added)
			taken.add(added)
		}
	}
	if joined.commits != nil {
		texts = append(texts, joined)
	}
	return texts, nil
}

// addRemoved shows the small ones among the removed texts, and names the files of the others.
func (r *Reader) addRemoved(ctx context.Context, diff *patch.Patch, removed []removedText) error {
	room := maxRemovedTotal
	for _, t := range removed {
		if r.excluded(t.path) {
			diff.Excluded = append(diff.Excluded, t.path)
			continue
		}
		if t.text == nil || len(t.text)+headerBytes > room {
			diff.Removed = append(diff.Removed, t.path)
			continue
		}
		content, err := r.readRemoved(ctx, t, room)
		if err != nil {
			return err
		}
		room -= max(content.Size(), headerBytes)
		diff.Append(content, t.note())
	}
	diff.Sort()
	return nil
}

func (r *Reader) readRemoved(ctx context.Context, t removedText, room int) (patch.Patch, error) {
	id, err := r.repo.WriteBlob(t.text)
	if err != nil {
		return patch.Patch{}, err
	}
	written := git.Change{OldPath: t.path, Path: t.path, New: git.Content{Mode: filemode.Regular, ID: id}}
	content, err := r.read(ctx, []git.Change{written}, room)
	if tooLarge(err) {
		return patch.Patch{Unseen: record.Unseen{Removed: []string{t.path}}}, nil
	}
	content.Binary, content.Removed = nil, content.Binary
	for i := range content.Files {
		file := &content.Files[i]
		// The rest of the header would call it a new file.
		first, _, _ := strings.Cut(file.Header, "\n")
		file.Header, file.Change = first+"\n", patch.Removed
		if t.stays { // as added lines, a fault that a later commit fixed would seem to be in the file
			file.Change = patch.RemovedLines
			for j, hunk := range file.Hunks {
				file.Hunks[j] = hunk.AsRemoval()
			}
		}
	}
	return content, err
}

func (t removedText) note() string {
	who := "Commit " + record.Short(t.commits[0])
	if len(t.commits) > 1 {
		who += ", with others,"
	}
	return who + " writes this and a later one removes it. It is not in the result, but stays in the history"
}
