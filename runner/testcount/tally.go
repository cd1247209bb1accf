package testcount

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode"
)

// maxCount caps every number and sum, so that none overflows on any platform.
const maxCount = math.MaxInt32 / 2

// tally is what some part of the output says about the tests.
type tally struct {
	ran, skipped int
	failed       bool
	// uncounted means that tests passed but the runner does not say how many.
	uncounted bool
	// unfinished means that a runner started and never gave its result.
	unfinished bool
	// replayed means that a tool showed the result of an earlier run.
	replayed bool
	// tolerated counts the Gradle tasks that had failing tests and did not stop the build.
	tolerated int
	// emptyFiles counts the files that node --test passed though they tested nothing.
	emptyFiles int
}

func (t *tally) add(other tally) {
	t.ran = min(t.ran+other.ran, maxCount)
	t.skipped = min(t.skipped+other.skipped, maxCount)
	t.tolerated = min(t.tolerated+other.tolerated, maxCount)
	t.emptyFiles = min(t.emptyFiles+other.emptyFiles, maxCount)
	t.failed = t.failed || other.failed
	t.uncounted = t.uncounted || other.uncounted
	t.unfinished = t.unfinished || other.unfinished
	t.replayed = t.replayed || other.replayed
}

// words is the vocabulary of a runner's summary. Each field lists labels
// separated by "|"; labels not listed are ignored.
type words struct {
	// total labels a number that includes the skipped tests; ran, one that does not.
	total, ran, skipped, failed string
}

// read understands lists such as "2 passed, 1 skipped" and "Tests: 3, Errors: 1".
func (w words) read(summary []byte) tally {
	var sum tally
	total := 0
	for field := range bytes.FieldsFuncSeq(summary, func(c rune) bool { return strings.ContainsRune(",;|", c) }) {
		field, _, _ = bytes.Cut(field, []byte("("))
		n, _ := number(bytes.TrimLeftFunc(field, func(c rune) bool { return !unicode.IsDigit(c) }))
		label := string(bytes.TrimFunc(field, func(c rune) bool { return !unicode.IsLetter(c) }))
		among := func(labels string) bool { return label != "" && slices.Contains(strings.Split(labels, "|"), label) }
		switch {
		case among(w.total):
			total = n
		case among(w.ran):
			sum.add(tally{ran: n})
		case among(w.skipped):
			sum.add(tally{skipped: n})
		}
		sum.failed = sum.failed || n > 0 && among(w.failed)
	}
	sum.ran = max(sum.ran, total-sum.skipped)
	return sum
}

// number reads the digits that text starts with, if any, and returns what follows.
func number(text []byte) (n int, rest []byte) {
	var value int64
	for len(text) > 0 && isDigit(text[0]) {
		value, text = min(value*10+int64(text[0]-'0'), maxCount), text[1:]
	}
	return int(value), text
}
