package history

import (
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/work"
)

const (
	// maxText is the size above which a file is known by its id and not by its lines.
	maxText = 1 << 20
	// filesAtOnce bounds the memory that the work of a large range takes.
	filesAtOnce = 32
)

// Changed lists the paths that differ between two commits.
func (h *History) Changed(from, to string) []string {
	files := changedFiles(h, from, to)
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return paths
}

func changedFiles(h *History, from, to string) []git.FileChange {
	return remember(h, h.changes, pair{from, to}, func() ([]git.FileChange, error) { return h.repo.ChangedFiles(from, to) })
}

// Work returns what was changed between two commits.
func (h *History) Work(from, to string) work.Work {
	files := changedFiles(h, from, to)
	unread := slices.DeleteFunc(slices.Clone(files), func(file git.FileChange) bool {
		_, read := h.edits[file]
		return read
	})
	for some := range slices.Chunk(unread, filesAtOnce) {
		texts, err := readTexts(h.repo, some)
		if h.fail(err) {
			return work.Work{}
		}
		for _, file := range some {
			h.edits[file] = work.OfFile(file.Path, version(file.From, texts), version(file.To, texts))
		}
	}
	changes := make([]work.Change, len(files))
	for i, file := range files {
		changes[i] = h.edits[file]
	}
	return work.Of(changes)
}

// readTexts returns, by id, the blobs on both sides that are small enough.
func readTexts(repo *git.Repo, files []git.FileChange) (map[string][]byte, error) {
	var ids []string
	for _, file := range files {
		for _, side := range []git.Entry{file.From, file.To} {
			if side.ID != "" && side.Mode != filemode.Submodule {
				ids = append(ids, side.ID)
			}
		}
	}
	sizes, err := repo.Lookup(ids...)
	if err != nil {
		return nil, err
	}
	var small []string
	for i, id := range ids {
		if sizes[i].Size <= maxText { // also one that is missing, which Read then reports
			small = append(small, id)
		}
	}
	blobs, err := repo.Read(small...)
	texts := make(map[string][]byte, len(blobs))
	for _, blob := range blobs {
		texts[blob.ID] = blob.Data
	}
	return texts, err
}

func version(entry git.Entry, texts map[string][]byte) work.Version {
	if entry.ID == "" {
		return work.Version{}
	}
	text, read := texts[entry.ID]
	if !read {
		text = []byte(entry.ID)
	}
	return work.Version{Mode: entry.Mode.String(), Text: text}
}
