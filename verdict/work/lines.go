package work

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line is a line that work adds to a file, without the white space around it.
type Line struct{ Path, Text string }

// lineKeyLength is no more than that of a short commit id. A longer digest among
// a record's words can be taken for a password, and masked.
const lineKeyLength = 12

// Key is what the line is filed under, in whatever file it is.
func (l Line) Key() string { return digest(lineKeyLength, "line", l.Text) }

// AddedLines lists, each once, the distinctive lines that a change adds to a file.
func AddedLines(path string, from, to Version) []Line {
	before, after := withoutCommonEnds(significant(from.Text), significant(to.Text))
	if len(after)-len(before) > mostCounted {
		return nil
	}
	seen := make(map[string]bool, len(before))
	for _, text := range before {
		seen[strings.TrimSpace(text)] = true
	}
	var added []Line
	for _, text := range after {
		text = strings.TrimSpace(text)
		if !seen[text] && hasOwnWord(text) {
			seen[text], added = true, append(added, Line{path, text})
		}
	}
	return added
}

// Sample returns the keys of a few of the lines. The order of digests makes those a fair sample.
func Sample(lines []Line) []string {
	const size = 8
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = line.Key()
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	return keys[:min(len(keys), size)]
}

// commonWords make up lines that any program has, such as "return nil". They are in order.
var commonWords = []string{
	"bash", "begin", "bin", "break", "case", "catch", "continue", "default", "done", "elif", "else", "end", "endif",
	"env", "err", "error", "esac", "except", "exit", "false", "finally", "for", "func", "main", "nil", "none", "null",
	"package", "pass", "raise", "result", "return", "self", "set", "then", "this", "throw", "true", "try", "usr",
}

// hasOwnWord reports whether a line is text with a word of its own.
func hasOwnWord(line string) bool {
	const shortestWord, longestLine = 3, 4096
	if len(line) > longestLine || !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
		return false
	}
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		_, common := slices.BinarySearch(commonWords, strings.ToLower(word))
		if len(word) >= shortestWord && !common {
			return true
		}
	}
	return false
}

// IsDistinctive reports whether the lines hold enough that two files would not share them by chance.
func IsDistinctive(lines []string) bool {
	const fewestBytes, plenty = 8, 256
	size, distinctive := 0, 0
	for _, line := range lines {
		size += len(line)
		if hasOwnWord(line) {
			distinctive += len(strings.TrimSpace(line))
		}
		if distinctive >= fewestBytes || size >= plenty {
			return true
		}
	}
	return false
}

// IsLicence reports whether a file has the name of a licence, whose text unrelated work shares.
func IsLicence(file string) bool {
	name := strings.ToUpper(path.Base(file))
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".TXT"), ".MD")
	name, _, _ = strings.Cut(name, "-")
	return slices.Contains([]string{"LICENSE", "LICENCE", "UNLICENSE", "COPYING", "NOTICE"}, name)
}

// BlobKey is what a file's exact bytes are filed under. It takes no reading of the file.
func BlobKey(id string) string { return digest(keyLength, "blob", id) }

// TipKey is what the findings are filed under that were raised while the target was at a commit.
func TipKey(id string) string { return digest(keyLength, "tip", id) }
