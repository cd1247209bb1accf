package pr

import (
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
)

const (
	opening, closing = "<!-- twoengines -->", "<!-- /twoengines -->"
	// GitHub takes 65,536 characters, and people need room too.
	maxEvidence = 20_000
)

// withEvidence puts the decision into a pull request's body, in place of the
// earlier one, and keeps what people wrote around it.
func withEvidence(body string, d verdict.Decision) string {
	lines := slices.Collect(strings.Lines(body))
	start := -1
	for i, line := range lines {
		line = strings.TrimRight(line, " \r\n")
		switch {
		case line == opening:
			start = i
		case line == closing && start >= 0:
			return strings.Join(lines[:start], "") + evidence(d) + strings.Join(lines[i+1:], "")
		}
	}
	body = strings.TrimSpace(body)
	if body != "" {
		body += "\n\n"
	}
	return body + evidence(d)
}

// evidence is check's own answer. Indented, it is a code block that no text can
// end, so a model's words cannot mention people, load images or pose as a marker.
func evidence(d verdict.Decision) string {
	var answer, section strings.Builder
	report.Decision(console.Printer{W: &answer}, d)
	section.WriteString(opening + "\n### Evidence\n\n")
	for line := range strings.Lines(answer.String()) {
		if section.Len()+len(line) > maxEvidence {
			section.WriteString("    [cut: the command below shows all of it]\n")
			break
		}
		section.WriteString("    " + line)
	}
	fmt.Fprintf(&section, "\nTo see it for yourself: `git twoengines sync && git twoengines show %s`\n%s\n", d.Commit, closing)
	return section.String()
}

// describe is the one line of the commit status.
func describe(d verdict.Decision) string {
	tests := "Tests passed"
	if d.TestsSkipped {
		tests = "No tests were needed"
	} else if d.Flaky() {
		tests += " on a retry (flaky)"
	}
	if len(d.Waivers) > 0 {
		return tests + "; may merge with " + display.Count(len(d.Waivers), "waiver")
	}
	return tests + " and the review accepted"
}
