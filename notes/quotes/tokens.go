package quotes

import (
	"iter"
	"strings"
)

// Text is cut into tokens twice: into values, which may hold punctuation as a
// password does, and into names, which is how a part of a value gets quoted.

func inValue(b byte) bool { return b > ' ' && strings.IndexByte("\"'`()[]{}<>=,;:\\", b) < 0 }

func inName(b byte) bool {
	return b >= 0x80 || b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// runs yields where each run of such bytes starts and ends, less the signs of a
// diff and the punctuation of a sentence around it. Short runs are in any text by chance.
func runs(text string, in func(byte) bool) iter.Seq2[int, int] {
	const shortest, shortestWithDigit = 6, 4
	return func(yield func(start, end int) bool) {
		for next := 0; next < len(text); next++ {
			start := next
			for next < len(text) && in(text[next]) {
				next++
			}
			run := strings.TrimLeft(text[start:next], "+-*")
			start = next - len(run)
			run = strings.TrimRight(run, ".!?*")
			long := len(run) >= shortest || len(run) >= shortestWithDigit && hasDigit(run)
			if long && !yield(start, start+len(run)) {
				return
			}
		}
	}
}

func tokens(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, in := range []func(byte) bool{inValue, inName} {
			for start, end := range runs(text, in) {
				if !yield(text[start:end]) {
					return
				}
			}
		}
	}
}

func mapRuns(text string, in func(byte) bool, replace func(string) string) string {
	var out strings.Builder
	done := 0
	for start, end := range runs(text, in) {
		out.WriteString(text[done:start] + replace(text[start:end]))
		done = end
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
	end := len(text)
	for end > 0 && len(text)-end < longest && inValue(text[end-1]) {
		end--
	}
	f.unfinished = text[end:]
	for token := range tokens(text[:end]) {
		if f.wanted[token] {
			f.found[strings.Clone(token)] = true
		}
	}
	return len(chunk), nil
}
