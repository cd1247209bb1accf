// Package diagnostic tallies the file:line: messages of linters and compilers
// by file, as their output streams past.
package diagnostic

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/git-twoengines/runner/lines"
)

const (
	// maxFiles bounds memory. Further files share the row named otherFiles.
	maxFiles   = 1000
	otherFiles = "(other files)"
	// maxLocation is how far into a line its file:line: may end.
	maxLocation = 1024
)

// File is the number of diagnostics a tool printed about one file.
type File struct {
	Path     string `json:"path"`
	Errors   int    `json:"errors"`
	Warnings int    `json:"warnings"`
}

// Summary is an io.Writer for a tool's merged output. The zero value is ready.
type Summary struct {
	splitter lines.Splitter
	files    map[string]*File
}

// Write takes the next piece of output. It never fails.
func (s *Summary) Write(chunk []byte) (int, error) {
	s.splitter.Split(chunk, s.read)
	return len(chunk), nil
}

// Files ends the output and lists the files, those with most errors first.
func (s *Summary) Files() []File {
	s.splitter.Flush(s.read)
	var files []File
	for _, file := range s.files {
		files = append(files, *file)
	}
	slices.SortFunc(files, func(a, b File) int {
		return cmp.Or(b.Errors-a.Errors, b.Warnings-a.Warnings, strings.Compare(a.Path, b.Path))
	})
	return files
}

var location = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:vet: )?((?:[A-Za-z]:[\\/])?[^\s:\pC][^:\pC]*):\d+(?::\d+){0,3}: +`)
})

func (s *Summary) read(line []byte) {
	head := line[:min(len(line), maxLocation)]
	if !bytes.Contains(head, []byte(": ")) {
		return
	}
	match := location().FindSubmatch(head)
	if match == nil || !isPath(string(match[1])) {
		return
	}
	switch path, message := string(match[1]), string(line[len(match[0]):]); {
	case hasPrefix(message, "note:", "required from ", "required by ", "in expansion of ", "recursively required "):
		// These explain the diagnostic before them. ShellCheck's notes stand alone.
		if strings.Contains(message, "[SC") {
			s.file(path).Warnings++
		}
	case hasPrefix(message, "warning:", "Warning:", "W: "), strings.Contains(message, " [Warning/"):
		s.file(path).Warnings++
	default:
		s.file(path).Errors++
	}
}

// isPath tells a file name from a time of day or a sentence that ends in one.
func isPath(text string) bool {
	if last := text[len(text)-1]; last >= '0' && last <= '9' && strings.ContainsAny(text[:1], "[0123456789") {
		return false
	}
	if hasPrefix(text, "In file included from ") {
		return false
	}
	lastWord := text[strings.LastIndexByte(text, ' ')+1:]
	return lastWord == text || strings.ContainsAny(lastWord, `./\`)
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func (s *Summary) file(path string) *File {
	path = strings.ToValidUTF8(cmp.Or(strings.TrimPrefix(path, "./"), path), "\uFFFD")
	if s.files[path] == nil && len(s.files) >= maxFiles {
		path = otherFiles
	}
	if s.files == nil {
		s.files = map[string]*File{}
	}
	if s.files[path] == nil {
		s.files[path] = &File{Path: path}
	}
	return s.files[path]
}
