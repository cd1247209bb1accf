package report

import (
	"cmp"
	"io"
	"strings"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Entry writes a commit on one line. The error tells a long list that nobody is reading.
func Entry(p console.Printer, e audit.Entry) error {
	line := make([]string, 0, 16)
	column := func(text string, width int, paint func(string) string) {
		const spaces = "            "
		line = append(line, paint(text), spaces[:max(1, width+1-len(text))])
	}
	plain := func(text string) string { return text }
	column(record.Short(e.Commit), 0, p.Faint)
	switch e.Cover {
	case verdict.Landing:
		column("gated", len("uncovered"), p.Good)
	case verdict.ForgeMerge:
		column("merge", len("uncovered"), plain)
	case verdict.Covered, verdict.Squash:
		column(string(e.Cover), len("uncovered"), plain)
	case verdict.Late:
		column("late", len("uncovered"), p.Warn)
	case verdict.Uncovered:
		column("uncovered", 0, p.Bad)
	}
	result := func(r record.Result, width int) {
		word, _, _ := strings.Cut(cmp.Or(string(r), "-"), " ")
		column(word, width, func(word string) string { return paintResult(p, r, word) })
	}
	result(e.Test, len("PASS"))
	result(e.Verdict, len("CHANGES"))
	column(display.Line(cmp.Or(strings.Join(e.Engines, "+"), "-")), len("claude"), plain)
	if e.Flaky {
		column("[flaky]", 0, p.Warn)
	}
	if e.NothingReviewed {
		column("[nothing reviewed]", 0, p.Warn)
	}
	if len(e.Withdrawn) > 0 {
		column("[withdrawn: "+display.Line(strings.Join(e.Withdrawn, ", "))+"]", 0, p.Faint)
	}
	if len(e.Waivers) > 0 {
		var waived []string
		for _, waiver := range e.Waivers {
			waived = append(waived, waiver.Waiver.Of)
		}
		column("[waived: "+display.Line(strings.Join(waived, ", "))+"]", 0, p.Warn)
	}
	_, err := io.WriteString(p.W, strings.Join(append(line, display.Line(e.Subject), "\n"), ""))
	return err
}

func paintResult(p console.Printer, r record.Result, word string) string {
	switch r {
	case "":
		return word
	case record.Pass, record.Accept:
		return p.Good(word)
	case record.Fail, record.ChangesRequired:
		return p.Bad(word)
	default:
		return p.Warn(word)
	}
}
