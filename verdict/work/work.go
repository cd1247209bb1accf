package work

import (
	"cmp"
	"slices"
	"strings"
)

// Work is what a range changes.
type Work struct {
	Whole Change   // zero if nothing changes; its Path is that of one of the files
	Files []Change // in the order of their Path
}

// Of joins the changes to single files.
func Of(files []Change) Work {
	files = slices.DeleteFunc(slices.Clone(files), func(c Change) bool { return c.Lines == "" })
	slices.SortFunc(files, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	switch len(files) {
	case 0:
		return Work{}
	case 1:
		whole := files[0]
		whole.Content = ""
		return Work{Whole: whole, Files: files}
	}
	join := func(length int, part func(Change) string) string {
		parts := make([]string, len(files))
		for i, file := range files {
			parts[i] = part(file)
		}
		return digest(length, parts...)
	}
	return Work{Files: files, Whole: Change{
		Path:  files[0].Path,
		Lines: join(keyLength, func(c Change) string { return c.Lines }),
		To:    join(keyLength, func(c Change) string { return c.To }),
		From:  join(shortLength, func(c Change) string { return c.From }),
		Above: join(shortLength, func(c Change) string { return c.Above }),
		Below: join(shortLength, func(c Change) string { return c.Below }),
	}}
}

// File returns the change to the file whose Path starts with the given digits.
func (w Work) File(path string) Change {
	at, _ := slices.BinarySearchFunc(w.Files, path, func(c Change, path string) int { return cmp.Compare(c.Path, path) })
	if at < len(w.Files) && strings.HasPrefix(w.Files[at].Path, path) {
		return w.Files[at]
	}
	return Change{Path: path}
}

// Keys lists what the work and each of its files are filed under.
func (w Work) Keys() []string {
	keys := w.Whole.Keys()
	for _, file := range w.Files {
		keys = append(keys, file.Keys()...)
	}
	return keys
}

// OfMessages treats a range's commit messages as one more file.
func OfMessages(path string, messages []string) Change {
	return OfFile(path, Version{}, Version{Mode: "messages", Text: []byte(strings.Join(messages, "\n"))})
}

// Stamp is the key of what an amend keeps of a commit when it changes all its files.
func Stamp(authorAndDate, subject string) string {
	return digest(keyLength, "stamp", authorAndDate, subject)
}

// Outline is a short form of some files' changes, which a record has room for: "path:lines" each, with commas.
type Outline string

// maxOutline is how many files an Outline names. The order of digests makes those a fair sample.
const maxOutline = 64

// Outline returns the short form of the work.
func (w Work) Outline() Outline {
	var entries []string
	for _, file := range w.Files[:min(len(w.Files), maxOutline)] {
		entries = append(entries, short(file.Path)+":"+short(file.Lines))
	}
	return Outline(strings.Join(entries, ","))
}

func short(digest string) string { return digest[:min(len(digest), shortLength)] }

func (o Outline) files() []Change {
	var files []Change
	for entry := range strings.FieldsFuncSeq(string(o), func(r rune) bool { return r == ',' }) {
		path, lines, _ := strings.Cut(entry, ":")
		files = append(files, Change{Path: path, Lines: lines})
	}
	return files
}

// Has reports whether the outline names that change to a file.
func (o Outline) Has(c Change) bool {
	return slices.Contains(o.files(), Change{Path: short(c.Path), Lines: short(c.Lines)})
}

// Within reports whether all the files of the outline are among the paths.
func (o Outline) Within(paths []string) bool { return o != "" && o.count(paths) == len(o.files()) }

// Touches reports whether any of the files of the outline is among the paths.
func (o Outline) Touches(paths []string) bool { return o.count(paths) > 0 }

func (o Outline) count(paths []string) int {
	listed := map[string]bool{}
	for _, path := range paths {
		listed[short(Untouched(path).Path)] = true
	}
	return len(slices.DeleteFunc(o.files(), func(c Change) bool { return !listed[c.Path] }))
}

// StillDiffers reports whether w keeps any of what the later work did differently from this one.
// Where the outlines do not show what that was, it says yes.
func (o Outline) StillDiffers(later Outline, w Work) bool {
	then, next := Work{Files: o.files()}, Work{Files: later.files()}
	shows := func(outlined Work, path string) bool {
		return len(outlined.Files) < maxOutline || path <= outlined.Files[len(outlined.Files)-1].Path
	}
	altered := false
	for _, file := range slices.Concat(then.Files, next.Files) {
		before := then.File(file.Path).Lines
		if before == next.File(file.Path).Lines || !shows(then, file.Path) || !shows(next, file.Path) {
			continue
		}
		if short(w.File(file.Path).Lines) != before {
			return true
		}
		altered = true
	}
	return !altered
}
