// Package work identifies what a range changes, whatever base it stands on. A rebase,
// cherry-pick or squash leaves that as it was, and so do blank lines and trailing spaces.
// The digests are stored in records, so how they are made is part of the record format.
package work

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Version is a file on one side of a change. The zero Version is no file.
type Version struct {
	Mode string
	Text []byte
}

// Change is the digests of what was done to a file, or to all the files of a range.
// It counts lines instead of aligning them, so no choice of a diff algorithm can alter it.
type Change struct {
	Path     string
	Lines    string // which lines were added and removed; empty if the file is left alone
	From, To string // the whole content on each side
	// Above and Below say next to which lines that happened.
	Above, Below string
	// Content is the text after the change, under any name. It is empty if any file might have that text.
	Content string
}

// mostCounted bounds the memory that a file takes. A change to more lines is known by its result alone.
const mostCounted = 100_000

// The lengths of digests, in hex digits. A key is looked up among all notes; the others are only compared.
const keyLength, shortLength = 16, 8

// Untouched is the Change of a file that the work leaves alone.
func Untouched(path string) Change { return Change{Path: digest(keyLength, "path", path)} }

// OfFile compares two versions of a file.
func OfFile(path string, from, to Version) Change {
	c := Untouched(path)
	before, after := significant(from.Text), significant(to.Text)
	if from.Mode == to.Mode && slices.Equal(before, after) {
		return c
	}
	c.From = digest(shortLength, append([]string{from.Mode}, before...)...)
	c.To = digest(keyLength, append([]string{"to", path, to.Mode}, after...)...)

	if IsDistinctive(after) {
		c.Content = digest(keyLength, append([]string{"content"}, after...)...)
	}

	before, after = withoutCommonEnds(before, after)
	lines, counted := countChanged(before, after)
	if !counted {
		c.Lines = digest(keyLength, "result", c.To)
		return c
	}
	// Lines that were only moved show in nothing but their neighbours.
	changed := func(line string) bool { return len(lines) == 0 || lines[line] != 0 }
	aboveBefore, belowBefore := neighbours(before, changed)
	aboveAfter, belowAfter := neighbours(after, changed)
	c.Above = digest(shortLength, listed(difference(aboveBefore, aboveAfter))...)
	c.Below = digest(shortLength, listed(difference(belowBefore, belowAfter))...)

	parts := append([]string{"lines", path}, listed(lines)...)
	if from.Mode != to.Mode {
		parts = append(parts, from.Mode, to.Mode)
	}
	if len(lines) == 0 {
		parts = append(parts, c.Above)
	}
	c.Lines = digest(keyLength, parts...)
	return c
}

// withoutCommonEnds keeps one line of each end that both sides share, as a neighbour. The rest would only cancel out.
func withoutCommonEnds(before, after []string) (_, _ []string) {
	shorter := min(len(before), len(after))
	start, end := 0, 0
	for start < shorter && before[start] == after[start] {
		start++
	}
	for start+end < shorter && before[len(before)-1-end] == after[len(after)-1-end] {
		end++
	}
	start, end = max(start-1, 0), max(end-1, 0)
	return before[start : len(before)-end], after[start : len(after)-end]
}

func countChanged(before, after []string) (lines map[string]int, counted bool) {
	if max(len(after)-len(before), len(before)-len(after)) > mostCounted {
		return nil, false
	}
	lines = difference(before, after)
	if len(lines) == 0 { // any of them may have moved
		return lines, len(after) <= mostCounted
	}
	return lines, len(lines) <= mostCounted
}

// Same reports whether two changes do the same. On different bases that takes the same lines in the same
// place. One side of the place is enough, since the base may have changed the line on the other.
func (c Change) Same(other Change) bool {
	if c.To == other.To {
		return true
	}
	return c.Lines == other.Lines && c.From != other.From && (c.Above == other.Above || c.Below == other.Below)
}

// Keys lists what the change is filed under. Two changes that are the Same share a key.
func (c Change) Keys() []string {
	if c.Lines == "" {
		return nil
	}
	if c.Content == "" {
		return []string{c.Lines, c.To}
	}
	return []string{c.Lines, c.To, c.Content}
}

// String is the stored form.
func (c Change) String() string {
	return strings.TrimRight(strings.Join([]string{c.Path, c.Lines, c.To, c.From, c.Above, c.Below, c.Content}, "."), ".")
}

// Parse reads the stored form.
func Parse(text string) Change {
	var parts [7]string
	copy(parts[:], strings.Split(text, "."))
	return Change{
		Path: parts[0], Lines: parts[1], To: parts[2], From: parts[3], Above: parts[4], Below: parts[5], Content: parts[6],
	}
}

// significant drops blank lines and trailing spaces. A CR stays: it can break a script.
func significant(text []byte) []string {
	lines := make([]string, 0, bytes.Count(text, []byte{'\n'})+1)
	for line := range strings.SplitSeq(string(text), "\n") {
		body, crlf := strings.CutSuffix(line, "\r")
		body = strings.TrimRight(body, " \t")
		switch {
		case body == "":
		case crlf:
			lines = append(lines, body+"\r")
		default:
			lines = append(lines, body)
		}
	}
	return lines
}

// difference says how many more times each text occurs after than before.
func difference(before, after []string) map[string]int {
	counts := make(map[string]int, len(after))
	for _, text := range before {
		counts[text]--
	}
	for _, text := range after {
		counts[text]++
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n == 0 })
	return counts
}

// neighbours pairs each changed line with the line above it, and with the line below it.
func neighbours(lines []string, changed func(string) bool) (above, below []string) {
	padded := slices.Concat([]string{""}, lines, []string{""})
	for i, line := range lines {
		if changed(line) {
			above, below = append(above, padded[i]+"\n"+line), append(below, line+"\n"+padded[i+2])
		}
	}
	return above, below
}

func listed(counts map[string]int) []string {
	entries := make([]string, 0, len(counts))
	for text, n := range counts {
		entries = append(entries, fmt.Sprint(n, " ", text))
	}
	slices.Sort(entries)
	return entries
}

func digest(length int, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n\n")))
	return hex.EncodeToString(sum[:length/2])
}
