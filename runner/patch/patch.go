// Package patch turns git's diff output into what a reviewer is shown. Git is
// asked to treat every file as text, and this package decides what is not:
// nothing a commit can do to its files makes readable code vanish unannounced.
package patch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/record"
)

// Limits bounds what Read keeps.
type Limits struct {
	MaxBytes int                    // of reviewable diff; zero means DefaultMaxBytes
	Exclude  func(path string) bool // may be nil
}

// DefaultMaxBytes is the size above which a diff is refused.
const DefaultMaxBytes = 4 << 20

// Patch is a diff made fit to read. Paths are exact; all else is printable UTF-8.
type Patch struct {
	Files []File
	// A binary file is also in Files if it has readable text.
	record.Unseen
}

// Size is the number of bytes a reviewer reads for p.
func (p Patch) Size() int {
	size := 0
	for _, file := range p.Files {
		size += file.Size()
	}
	return size
}

// Append adds the files of other, each with a note in its header that says where it comes from.
func (p *Patch) Append(other Patch, note string) {
	for _, file := range other.Files {
		file.Header = strings.Replace(file.Header, "\n", "\n\\ "+note+"\n", 1)
		p.Files = append(p.Files, file)
	}
	p.Add(other.Unseen)
}

// File is the change to one path. A change of type is a deletion, then an addition.
type File struct {
	Path    string
	OldPath string // set for renames and copies
	Change  Change
	Header  string // from "diff --git" to the first hunk
	Hunks   []Hunk
}

// Change says what happened to a file.
type Change string

// The changes.
const (
	Added    Change = "added"
	Deleted  Change = "deleted"
	Modified Change = "modified"
	Renamed  Change = "renamed"
	Copied   Change = "copied"

	// These happen within one range, so that only its history has the content.
	Removed      Change = "written, then removed"
	RemovedLines Change = "lines written, then removed, in"
)

// Hunk is an "@@" line and the lines under it, each with its line break.
type Hunk struct {
	Text             string
	OldLine, NewLine int // where it starts
}

// AsRemoval returns the hunk that removes the lines of a new file.
func (h Hunk) AsRemoval() Hunk {
	_, lines, _ := strings.Cut(h.Text, "\n")
	lines = strings.ReplaceAll("\n"+lines, "\n+", "\n-")
	return Hunk{Text: fmt.Sprintf("@@ -1,%d +0,0 @@%s", strings.Count(lines, "\n-"), lines), OldLine: 1}
}

// Size is the number of bytes a reviewer reads for f.
func (f File) Size() int {
	size := len(f.Header)
	for _, hunk := range f.Hunks {
		size += len(hunk.Text)
	}
	return size
}

// TooLargeError reports a diff above Limits.MaxBytes.
type TooLargeError struct {
	Bytes, MaxBytes int
	Largest         []FileSize
	Unfinished      bool // Read gave up early, so the sizes are lower bounds
}

// FileSize is one file's share of a diff.
type FileSize struct {
	Path  string
	Bytes int
}

func (e *TooLargeError) Error() string {
	var b strings.Builder
	atLeast := ""
	if e.Unfinished {
		atLeast = "at least "
	}
	fmt.Fprintf(&b, "the diff is too large to review: %s%d bytes, and the limit is %d. Its largest files:\n", atLeast, e.Bytes, e.MaxBytes)
	for _, file := range e.Largest {
		fmt.Fprintf(&b, "  %10d  %s\n", file.Bytes, Name(file.Path))
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// Hint is the next step.
func (e *TooLargeError) Hint() string {
	return "List generated files under review.exclude in .twoengines.toml, split the change,\n" +
		"or raise review.max-diff-bytes there; a change to that file counts once it has landed"
}

func (e *TooLargeError) add(path string, bytes int) {
	const named = 5
	e.Bytes += bytes
	e.Largest = append(e.Largest, FileSize{path, bytes})
	slices.SortStableFunc(e.Largest, func(a, b FileSize) int { return cmp.Compare(b.Bytes, a.Bytes) })
	e.Largest = e.Largest[:min(named, len(e.Largest))]
}
