package testcount

import (
	"bytes"
	"regexp"
	"strings"
)

// format describes the output of one runner.
type format struct {
	name  string
	words words
	rules []rule
}

// rule picks out one kind of line. The byte tests come first, so that nearly
// every line of a log is dismissed without a regular expression. A line whose
// start fits a rule has no prefix, so a rule must fit only its runner's lines.
type rule struct {
	// starts lists prefixes separated by "|"; "0" stands for any digit.
	starts string
	// indented puts the prefix after one or more blanks.
	indented bool
	// ends is a suffix, and stands in for starts if that is empty.
	ends string
	// has is text that the line contains.
	has string
	// afterAnyText means that what stands before the end may be a test's output, and so is no prefix.
	afterAnyText bool
	// fits, if set, does the work of a pattern for lines that are too common for one.
	fits func(line []byte) bool
	// pattern, if set, must match the line.
	pattern string
	// do gets group 1 of the pattern, or else the line.
	do func(r *reader, text []byte)
}

func formats(files *nodeFiles) []format {
	return []format{
		pytest(), unittest(),
		nodeTest(files), mocha(), jest(), vitest(), bun(), deno(), playwright(),
		goTest(), goTestJSON(), gotestsum(),
		tap(), batsPretty(), prove(),
		rspec(), minitest(),
		cargo(), nextest(), phpunit(), ctest(), googletest(), automake(),
		maven(), gradle(), bazel(), dotnet(),
		mix(), // after batsPretty, whose reading of its summary it takes back
		turbo(), nx(), tox(), makeTool(),
	}
}

// matcher is a rule bound to one of its prefixes and to a runner's reader.
type matcher struct {
	rule
	prefix   string
	reader   *reader
	compiled *regexp.Regexp
}

// index finds the rules for a line by its first or last byte.
type index struct {
	byStart, byIndentedStart, byEnd [256][]*matcher
}

func newIndex(l *ledger, files *nodeFiles) *index {
	x := new(index)
	for _, f := range formats(files) {
		r := &reader{ledger: l, name: f.name, words: f.words}
		for _, rule := range f.rules {
			for prefix := range strings.SplitSeq(rule.starts, "|") {
				x.add(&matcher{rule: rule, prefix: prefix, reader: r})
			}
		}
	}
	return x
}

func (x *index) add(m *matcher) {
	table, keys := &x.byStart, "0123456789"
	if m.indented {
		table = &x.byIndentedStart
	}
	switch m.prefix {
	case "":
		table, keys = &x.byEnd, m.ends[len(m.ends)-1:]
	case "0":
		m.prefix = ""
	default:
		keys = m.prefix[:1]
	}
	for _, key := range []byte(keys) {
		table[key] = append(table[key], m)
	}
}

// readStart applies the rules for the start of a line that is not empty, and reports whether one fits.
func (x *index) readStart(line []byte) (known bool) {
	matchers, text := x.forStart(line)
	for _, m := range matchers {
		if hasPrefix(text, m.prefix) && m.apply(line) {
			known = true
		}
	}
	return known
}

// readEnd applies the rules for its end.
func (x *index) readEnd(line []byte) {
	for _, m := range x.byEnd[line[len(line)-1]] {
		m.apply(line)
	}
}

// knows reports whether a rule fits a line that is not empty, and applies none.
func (x *index) knows(line []byte) bool {
	matchers, text := x.forStart(line)
	for _, m := range matchers {
		if hasPrefix(text, m.prefix) && m.match(line) != nil {
			return true
		}
	}
	for _, m := range x.byEnd[line[len(line)-1]] {
		if !m.afterAnyText && m.match(line) != nil {
			return true
		}
	}
	return false
}

// forStart returns the rules that may fit a line, and the line without its indent.
func (x *index) forStart(line []byte) (matchers []*matcher, text []byte) {
	table, text := &x.byStart, line
	for len(text) > 1 && (text[0] == ' ' || text[0] == '\t') {
		table, text = &x.byIndentedStart, text[1:]
	}
	return table[text[0]], text
}

func (m *matcher) apply(line []byte) bool {
	text := m.match(line)
	if text != nil {
		m.do(m.reader, text)
	}
	return text != nil
}

// match returns the text for the rule's step, or nil if the rule does not fit.
func (m *matcher) match(line []byte) []byte {
	switch {
	case m.ends != "" && !hasSuffix(line, m.ends),
		m.has != "" && !bytes.Contains(line, []byte(m.has)),
		m.fits != nil && !m.fits(line):
		return nil
	case m.pattern == "":
		return line
	case m.compiled == nil:
		m.compiled = regexp.MustCompile(m.pattern)
	}
	groups := m.compiled.FindSubmatch(line)
	switch len(groups) {
	case 0:
		return nil
	case 1:
		return line
	}
	return groups[1]
}

// hasPrefix looks at one byte first: that settles most lines without a call.
func hasPrefix(text []byte, prefix string) bool {
	n := len(prefix)
	return n == 0 || len(text) >= n && text[n-1] == prefix[n-1] && string(text[:n]) == prefix
}

func hasSuffix(text []byte, suffix string) bool {
	n := len(text) - len(suffix)
	return n >= 0 && text[n] == suffix[0] && string(text[n:]) == suffix
}
