package report

import (
	_ "embed"
	"html/template"
	"io"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
)

// HTML writes the report as one page that runs no script and loads nothing.
func HTML(w io.Writer, d audit.RangeReport) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"title": display.Title,
		"sides": sides, "roundLine": roundLine,
		"style": func() template.CSS { return template.CSS(pageStyle) },
		// The template escapes markup; these two make control characters visible.
		"line": display.Line, "text": display.Block,
		"list":  func(names []string) string { return display.Line(strings.Join(names, ", ")) },
		"short": func(id string) string { return display.Line(record.Short(id)) },
		"span":  display.Span, "place": display.Place, "took": display.Took, "when": when, "count": display.Count,
		"tone": tone, "phrases": func(text string) []string { return strings.SplitAfter(text, ", ") },
		"figures": figures, "charts": charts, "costNotes": costNotes,
		"findingsTable": findingsTable, "costTable": costTable, "periodsTable": periodsTable,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, d)
}

// tone is the style class of a badge.
func tone(word any) string {
	switch word {
	case record.Pass, record.Accept, verdict.Landing, audit.Fixed, audit.Withdrawn, record.FindingFixed, record.FindingWithdrawn, "pass":
		return "good"
	case record.Fail, record.ChangesRequired, verdict.Uncovered, audit.StillOpen, record.Blocker, "findings":
		return "bad"
	case verdict.Late, record.Waived, record.Withdrawn, record.Revoked, audit.Waived, record.ShouldFix, "no verdict":
		return "warn"
	default:
		return "plain"
	}
}

func when(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 MST") }
