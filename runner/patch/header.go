package patch

import (
	"fmt"
	"strconv"
	"strings"
)

const filePrefix = "diff --git "

// parseHeader reads the lines from "diff --git" to the first hunk.
func parseHeader(header string) (File, error) {
	first, rest, _ := strings.Cut(header, "\n")
	file := File{Change: Modified, Header: Visible(header)}
	for line := range strings.SplitSeq(strings.TrimSuffix(rest, "\n"), "\n") {
		word, rest, _ := strings.Cut(line, " ")
		next, value, _ := strings.Cut(rest, " ")
		switch word + " " + next {
		case "new file":
			file.Change = Added
		case "deleted file":
			file.Change = Deleted
		case "rename from":
			file.Change, file.OldPath = Renamed, unquote(value)
		case "copy from":
			file.Change, file.OldPath = Copied, unquote(value)
		case "rename to", "copy to":
			file.Path = unquote(value)
		case "old mode", "new mode", "similarity index", "dissimilarity index":
		default:
			if word != "index" && word != "---" && word != "+++" {
				return File{}, unexpected(line)
			}
		}
	}
	if file.Path == "" {
		// The two names are the same, so spaces in them cannot mislead.
		names := strings.TrimPrefix(first, filePrefix)
		path, ok := strings.CutPrefix(unquote(names[:len(names)/2]), "a/")
		if !ok || path == "" || unquote(names[len(names)/2+1:]) != "b/"+path {
			return File{}, unexpected(first)
		}
		file.Path = path
	}
	return file, nil
}

// unquote undoes git's C-style quoting. strconv.Unquote would replace the
// invalid UTF-8 that core.quotePath=false lets through.
func unquote(name string) string {
	if len(name) < 2 || name[0] != '"' {
		return name
	}
	var plain []byte
	for name = name[1 : len(name)-1]; name != ""; {
		c, rest := name[0], name[1:]
		if r, _, tail, err := strconv.UnquoteChar(name, '"'); c == '\\' && err == nil {
			c, rest = byte(r), tail
		}
		plain, name = append(plain, c), rest
	}
	return string(plain)
}

// span is one half of a hunk header: "12,3".
type span struct{ start, lines int }

func parseHunkHeader(line string) (before, after span, err error) {
	fields := strings.SplitN(line, " ", 4)
	if len(fields) == 4 {
		before, okBefore := parseSpan(strings.TrimPrefix(fields[1], "-"))
		after, okAfter := parseSpan(strings.TrimPrefix(fields[2], "+"))
		if okBefore && okAfter {
			return before, after, nil
		}
	}
	return span{}, span{}, unexpected(line)
}

func parseSpan(text string) (span, bool) {
	start, lines, found := strings.Cut(text, ",")
	if !found {
		lines = "1"
	}
	first, errFirst := strconv.Atoi(start)
	count, errCount := strconv.Atoi(lines)
	return span{first, count}, errFirst == nil && errCount == nil && first >= 0 && count >= 0
}

func unexpected(line string) error {
	return fmt.Errorf("unexpected line in git's diff: %.200q", line)
}
