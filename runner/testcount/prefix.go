package testcount

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

const (
	// maxPrefixWords is enough for "Jan 04 16:00:00" and "packages/web test:".
	maxPrefixWords = 3
	// maxPrefixes is how many may stand before one line.
	maxPrefixes = 6
)

// cutPrefix cuts off what a wrapper may have put before a line: a task's name,
// as in "[web] ", "web-1  | ", "web:test: ", "web> " or before a tab, or the time.
// The time differs from line to line, so it gives an empty name.
func cutPrefix(line []byte) (name, rest []byte, found bool) {
	if !mayStartPrefix(line) {
		return nil, nil, false
	}
	head, afterTab, hasTab := bytes.Cut(line, []byte("\t"))
	bracket := false
	for start, words := 0, 0; start < len(head) && words < maxPrefixWords; words++ {
		length := bytes.IndexByte(head[start:], ' ')
		if length < 0 && hasTab {
			break
		}
		if length < 0 {
			length = len(head) - start
		}
		end := start + length
		word, mark := head[start:end], head[end-1]
		bracket = bracket || word[0] == '['
		rest = line[min(end+1, len(line)):]
		switch {
		case isTime(word):
			return nil, afterTwelveHourClock(rest), true
		case mark == ':', mark == '|', mark == '>', mark == ']' && bracket:
			return line[:end], rest, true
		case line[0] == '#' && words == 1: // docker build: a step's number, then its seconds
			return line[:start], rest, true
		}
		for start = end; start < len(head) && head[start] == ' '; {
			start++
		}
	}
	return head, afterTab, hasTab
}

// mayStartPrefix leaves out indented lines, comments and the marks of lists and prompts.
func mayStartPrefix(line []byte) bool {
	if len(line) < 2 {
		return false
	}
	first, _ := utf8.DecodeRune(line)
	switch first {
	case '[', '@', '.', '/', '_':
		return true
	case '#':
		return isDigit(line[1])
	}
	return unicode.IsLetter(first) || unicode.IsDigit(first)
}

// isTime tells a word that holds a time of day, or the seconds since 1970.
func isTime(word []byte) bool {
	const secondsDigits = len("1799078400")
	word = bytes.TrimPrefix(word, []byte("["))
	if len(word) == 0 || !isDigit(word[0]) {
		return false
	}
	_, rest := number(word)
	if len(word)-len(rest) == secondsDigits && hasPrefix(rest, ".") {
		return true
	}
	_, rest, _ = bytes.Cut(word, []byte(":"))
	return len(rest) >= len("00:00") && isDigit(rest[0]) && isDigit(rest[1]) && rest[2] == ':' && isDigit(rest[3])
}

// afterTwelveHourClock drops an AM or PM. Node's foreman, which has such a clock,
// also puts a second blank after the task's name, where it would look like an indent.
func afterTwelveHourClock(rest []byte) []byte {
	if !hasPrefix(rest, "AM ") && !hasPrefix(rest, "PM ") {
		return rest
	}
	return bytes.Replace(rest[len("AM "):], []byte(" |  "), []byte(" | "), 1)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
