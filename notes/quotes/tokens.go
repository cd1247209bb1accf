package quotes

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// Text is cut into tokens in three ways: into values, which may hold punctuation as a
// password does; into names, which is how a part of a value gets quoted; and into
// pairs of values, since each word of a pass phrase may be short or common.

const betweenValues = " \"'`()[]{}<>=,;:\\"

func inValue(b byte) bool { return b > ' ' && strings.IndexByte(betweenValues, b) < 0 }

func inName(b byte) bool {
	return b >= 0x80 || b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// span is where a token starts and ends in its text.
type span struct{ start, end int }

// runs yields each run of such bytes.
func runs(text string, in func(byte) bool) iter.Seq[span] {
	return func(yield func(span) bool) {
		for next := 0; next < len(text); next++ {
			start := next
			for next < len(text) && in(text[next]) {
				next++
			}
			if start < next && !yield(span{start, next}) {
				return
			}
		}
	}
}

// pairs yields each two values that have one character between them on a line.
func pairs(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		var before span
		for value := range runs(text, inValue) {
			joined := before.end > 0 && before.end+1 == value.start && text[before.end] >= ' '
			if joined && !yield(span{before.start, value.end}) {
				return
			}
			before = value
		}
	}
}

// tokens yields each token, less the signs of a diff and the punctuation of
// a sentence around it. It leaves out short ones, which are in any text by chance.
func tokens(text string) iter.Seq2[string, span] {
	const shortest, shortestWithDigit = 6, 4
	return func(yield func(string, span) bool) {
		for _, spans := range []iter.Seq[span]{runs(text, inValue), runs(text, inName), pairs(text)} {
			for at := range spans {
				token := strings.TrimLeft(text[at.start:at.end], "+-* ")
				start := at.end - len(token)
				token = strings.TrimRight(token, ".!?* ")
				long := len(token) >= shortest || len(token) >= shortestWithDigit && hasDigit(token)
				if long && !yield(token, span{start, start + len(token)}) {
					return
				}
			}
		}
	}
}

// replace puts one mark in place of each stretch of spans that overlap.
func replace(text string, spans []span) string {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, at := range spans {
		if at.start >= done {
			out.WriteString(text[done:at.start] + mark)
		}
		done = max(done, at.end)
	}
	return out.String() + text[done:]
}

// finder notes which of the wanted tokens are written to it, in bounded memory.
// What is written must end with a line break.
type finder struct {
	wanted, found map[string]bool
	unfinished    string
}

func newFinder(wanted map[string]bool) *finder {
	return &finder{wanted: wanted, found: map[string]bool{}}
}

func (f *finder) Write(chunk []byte) (int, error) {
	const longest = 16 << 10
	text := f.unfinished + string(chunk)
	// The end of an unfinished line is read again with the next chunk.
	lineStart := strings.LastIndexByte(text, '\n') + 1
	f.unfinished = text[max(lineStart, len(text)-longest):]
	if len(text)-lineStart <= longest {
		text = text[:lineStart]
	}
	for token := range tokens(text) {
		if f.wanted[token] {
			f.found[strings.Clone(token)] = true
		}
	}
	return len(chunk), nil
}
