package answer

import (
	"slices"
	"strings"
	"unicode"
)

// saysNone reports whether text only says that there are no findings, as "Blockers: none found" does.
// One word more, as in "none, except the crash", may be a finding.
func saysNone(text string) bool {
	const (
		negations = "no none nothing zero 0 n/a"
		others    = "blocker blockers blocking should fix critical major high medium p0 p1 p2 nit nits severity priority " +
			"issue issues finding findings problem problems found identified noted seen detected remain remaining left " +
			"new open or and at all to report in this the change diff i that could find there are were"
	)
	said := false
	endsClause := func(r rune) bool { return strings.ContainsRune(".,;|", r) }
	endsWord := func(r rune) bool { return r != '/' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, clause := range strings.FieldsFunc(strings.ToLower(text), endsClause) {
		words := strings.FieldsFunc(clause, endsWord)
		negated := false
		for _, word := range words {
			if slices.Contains(strings.Fields(negations), word) {
				negated = true
			} else if !slices.Contains(strings.Fields(others), word) {
				return false
			}
		}
		if len(words) > 0 && !negated {
			return false
		}
		said = said || negated
	}
	return said
}

// headsNothing reports whether the first line is a heading, such as "## Blockers", whose section says "None."
func headsNothing(lines []string) bool {
	if !saysNone(strings.TrimRight(lines[0], ".,; ") + " none") {
		return false
	}
	for _, line := range lines[1:] {
		if strings.TrimSpace(line) != "" {
			return saysNone(line) && !patterns().suspect.MatchString(line)
		}
	}
	return false
}
