package history

import (
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/work"
)

// These bound the memory that the work of a large range takes.
const filesAtOnce, bytesAtOnce = 32, 8 << 20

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

// Blobs gives, by path, the id of what to has in each changed file that it keeps.
func (h *History) Blobs(from, to string) map[string]string {
	blobs := map[string]string{}
	for _, file := range changedFiles(h, from, to) {
		if file.To.ID != "" {
			blobs[file.Path] = file.To.ID
		}
	}
	return blobs
}

// Work returns what was changed between two commits.
func (h *History) Work(from, to string) work.Work {
	files := changedFiles(h, from, to)
	unread := slices.DeleteFunc(slices.Clone(files), func(file git.FileChange) bool {
		_, read := h.edits[file]
		return read
	})
	err := readVersions(h.repo, unread, func(file git.FileChange, before, after work.Version) {
		h.edits[file] = work.OfFile(file.Path, before, after)
	})
	if h.fail(err) {
		return work.Work{}
	}
	changes := make([]work.Change, len(files))
	for i, file := range files {
		changes[i] = h.edits[file]
	}
	return work.Of(changes)
}

// AddedLines lists the distinctive lines that were added between two commits, but not those of excluded files.
func (h *History) AddedLines(from, to string, excluded func(path string) bool) []work.Line {
	files := changedFiles(h, from, to)
	old := map[string]bool{"": true}
	for _, file := range files {
		old[file.From.ID] = true
	}
	files = slices.DeleteFunc(slices.Clone(files), func(file git.FileChange) bool { return old[file.To.ID] || excluded(file.Path) })
	var lines []work.Line
	h.fail(readVersions(h.repo, files, func(file git.FileChange, before, after work.Version) {
		lines = append(lines, work.AddedLines(file.Path, before, after)...)
	}))
	return lines
}

// readVersions passes on both sides of each file. One that is too large to read has its id for its text.
func readVersions(repo *git.Repo, files []git.FileChange, use func(file git.FileChange, before, after work.Version)) error {
	for len(files) > 0 {
		ids, count, err := nextBatch(repo, files)
		if err != nil {
			return err
		}
		blobs, err := repo.Read(ids...)
		if err != nil {
			return err
		}
		texts := make(map[string][]byte, len(blobs))
		for _, blob := range blobs {
			texts[blob.ID] = blob.Data
		}
		for _, file := range files[:count] {
			use(file, version(file.From, texts), version(file.To, texts))
		}
		files = files[count:]
	}
	return nil
}

// nextBatch says how many of the files to read at once, and lists their blobs.
func nextBatch(repo *git.Repo, files []git.FileChange) (ids []string, count int, err error) {
	files = files[:min(len(files), filesAtOnce)]
	var all []string
	var fileOf []int
	for i, file := range files {
		for _, side := range []git.Entry{file.From, file.To} {
			if side.ID != "" && side.Mode != filemode.Submodule {
				all, fileOf = append(all, side.ID), append(fileOf, i)
			}
		}
	}
	found, err := repo.Lookup(all...)
	if err != nil {
		return nil, 0, err
	}
	var size int64
	for i, id := range all {
		if size > bytesAtOnce && fileOf[i] != fileOf[i-1] {
			return ids, fileOf[i], nil
		}
		if found[i].Size <= git.MaxObject { // also one that is missing, which Read then reports
			ids, size = append(ids, id), size+found[i].Size
		}
	}
	return ids, len(files), nil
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
