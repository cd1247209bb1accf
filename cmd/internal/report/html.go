package report

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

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

// HTML writes the dossier as one page that runs no script and loads nothing.
func HTML(w io.Writer, d Dossier) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(pageStyle) },
		// The template escapes markup; these two make control characters visible.
		"line": display.Line, "text": display.Block,
		"list":  func(names []string) string { return display.Line(strings.Join(names, ", ")) },
		"short": func(id string) string { return display.Line(record.Short(id)) },
		"span":  display.Span, "place": display.Place, "took": display.Took, "when": when, "count": display.Count, "tokens": tokens, "dollars": display.Dollars,
		"tone": tone,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, d)
}

// tone is the style class of a badge.
func tone(word any) string {
	switch word {
	case record.Pass, record.Accept, verdict.Landing, Fixed, "pass":
		return "good"
	case record.Fail, record.ChangesRequired, verdict.Uncovered, Open, record.Blocker, "findings":
		return "bad"
	case record.Waived, record.Withdrawn, record.Revoked, Waived, record.ShouldFix, "no verdict":
		return "warn"
	default:
		return "plain"
	}
}
