package patch

import (
	"bytes"
	"strings"
)

// maxScript is how much is shown of code inside an image, font or archive. It is enough to see that
// the file is not what its name says, and little for an archive that does hold source files.
const maxScript = 1 << 10

// script gathers the text that reads like code in a file of a well-known binary format, with the lines next to it.
type script struct {
	runs []scriptRun
	size int

	before  []scriptRun // the lines of text since the last junk, in case code follows
	follows bool        // no junk has come since the last code
}

type scriptRun struct {
	row  int
	text string
}

// add takes the next run of text. wholeLine means that its line has no junk.
func (s *script) add(row int, run []byte, wholeLine bool) {
	const shortestLine, shortestRun, leadBytes, leadLines = 5, 14, 120, 3
	at := -1
	if s.size < maxScript && (len(run) >= shortestRun || wholeLine && len(run) >= shortestLine) {
		at = findCode(run)
	}
	switch {
	case at >= 0:
		for _, line := range s.before {
			s.keep(line)
		}
		s.keep(scriptRun{row, string(run[max(at-leadBytes, 0):])})
		s.before, s.follows = nil, true
	case !wholeLine:
		s.before, s.follows = nil, false
	case len(run) == 0:
	case s.follows:
		s.keep(scriptRun{row, string(run)})
	default:
		s.before = append(s.before[max(len(s.before)+1-leadLines, 0):], scriptRun{row, string(run[:min(len(run), leadBytes)])})
	}
}

func (s *script) keep(run scriptRun) {
	if s.size >= maxScript {
		return
	}
	run.text = run.text[:min(len(run.text), maxScript-s.size)]
	s.size += len(run.text)
	if s.size >= maxScript {
		run.text += "<the rest of this file's text is not shown>"
	}
	s.runs = append(s.runs, run)
}

// lines puts the text on its rows, and leaves the other rows empty. It has none if there is no code.
func (s *script) lines(rows int) lines {
	if len(s.runs) == 0 {
		return lines{}
	}
	var data []byte
	row := 0
	for i, run := range s.runs {
		if i > 0 && run.row == row {
			data = append(data, "<binary>"...)
		}
		data = append(append(data, strings.Repeat("\n", run.row-row)...), run.text...)
		row = run.row
	}
	data = append(data, strings.Repeat("\n", rows-row)...)
	return lines{data, len(data)}
}

// CodeIn returns the text around code that a file of a well-known binary format holds, or "".
func CodeIn(path string, content []byte) string {
	if !hasBinaryExtension(path) || isProgram(path, content) {
		return ""
	}
	var texts []string
	for _, run := range readAsAdded(path, content).added.script.runs {
		texts = append(texts, run.text)
	}
	return strings.Join(texts, "\n")
}

// readAsAdded takes in content as a diff that adds it would, and keeps little of it.
func readAsAdded(path string, content []byte) *body {
	file := newBody(path, sampleBytes)
	for line := range bytes.Lines(content) {
		file.added.write(bytes.TrimSuffix(line, []byte("\n")), sampleBytes)
		file.added.endLine(sampleBytes)
	}
	return file
}
