package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/stats"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Stats writes what the gate caught and cost.
func Stats(p console.Printer, s stats.Stats) {
	heading := s.Repository + ", " + s.Range
	if !s.Since.IsZero() {
		heading += ", since " + when(s.Since)
	}
	p.Heading(heading)
	for _, f := range figures(s.Totals) {
		p.Printf("%s", strings.TrimRight(fmt.Sprintf("%-11s %5s  %s", f.Name, f.Value, p.Faint(f.Detail)), " "))
	}
	for _, rows := range []table{findingsTable(s.Totals), costTable(s.Totals)} {
		rows.print(p)
	}
	for _, note := range costNotes(s.Totals) {
		p.Printf("%s", p.Faint(note))
	}
}

// figure is one headline number.
type figure struct{ Name, Value, Detail string }

func figures(t stats.Totals) []figure {
	f := t.Findings
	return []figure{
		{"Landings", number(t.Landings), details(part{t.Commits, "commit", true})},
		{"Rounds", number(t.Rounds), details(
			part{t.Refused, "asked for changes", false}, part{t.Rewritten, "on commits since rewritten", false})},
		{"Findings", number(f.Total), details(
			part{f.Fixed, "fixed", false}, part{f.Withdrawn, "withdrawn", false}, part{f.Waived, "waived", false},
			part{f.Open, "open", false}, part{f.Advisory, "advisory", false})},
		{"Waivers", number(t.Waivers.Total), details(
			part{t.Waivers.Findings, "of a finding", false}, part{t.Waivers.Review, "of the review", false},
			part{t.Waivers.Policy, "of the policy", false})},
		{"Late runs", number(t.Late), ""},
		{"Flaky runs", number(t.Flaky), ""},
		{"Calls", number(t.Calls), prefixed("with ", details(
			part{t.Hearings, "hearing", true}, part{t.NoVerdict, "unfinished review", true}))},
		{"Cost", money(t.CostUSD), costPerLanding(t)},
	}
}

// part is a count within a figure.
type part struct {
	count int
	words string
	noun  bool // the words take a plural
}

func details(parts ...part) string {
	var texts []string
	for _, p := range parts {
		if p.noun && p.count != 1 {
			p.words += "s"
		}
		if p.count > 0 {
			texts = append(texts, number(p.count)+" "+p.words)
		}
	}
	return strings.Join(texts, ", ")
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func costPerLanding(t stats.Totals) string {
	switch {
	case t.CostUSD == 0:
		return ""
	case t.Landings < 2:
		return "as reported"
	}
	return "as reported; " + money(t.CostUSD/float64(t.Landings)) + " per landing"
}

// table is rows of safe text, the first with the headings. Its first column is words, and the rest are numbers.
type table [][]string

func findingsTable(t stats.Totals) table {
	if t.Findings.Total == 0 {
		return nil
	}
	rows := table{{"Findings"}, {"fixed"}, {"withdrawn"}, {"waived"}, {"open"}, {"advisory"}, {"in all"}}
	for _, severity := range []record.Severity{record.Blocker, record.ShouldFix, record.Nit, stats.UnknownSeverity} {
		e, known := t.Findings.BySeverity[severity]
		if !known {
			continue
		}
		rows[0] = append(rows[0], string(severity))
		for i, count := range []int{e.Fixed, e.Withdrawn, e.Waived, e.Open, e.Advisory, e.Total} {
			rows[i+1] = append(rows[i+1], number(count))
		}
	}
	return slices.DeleteFunc(rows, func(row []string) bool {
		return !slices.ContainsFunc(row[1:], func(cell string) bool { return cell != "0" })
	})
}

func costTable(t stats.Totals) table {
	if len(t.Engines)+len(t.Builders) == 0 {
		return nil
	}
	rows := table{{"Engine", "Cost", "Calls", "Tokens in", "Tokens out"}}
	add := func(spent []record.Usage, role string) {
		for _, u := range spent {
			rows = append(rows, []string{
				display.Line(u.Engine) + role, money(u.CostUSD), number(u.Calls), tokens(u.InputTokens), tokens(u.OutputTokens),
			})
		}
	}
	add(t.Engines, "")
	add(t.Builders, " (fix)")
	return rows
}

// costNotes says what the figures leave out.
func costNotes(t stats.Totals) (notes []string) {
	if slices.Contains(slices.Concat(costTable(t)...), display.Unreported) {
		notes = append(notes, "A dash is a figure that the engine does not report. The total leaves it out.")
	}
	if t.Lost > 0 {
		notes = append(notes, "No cost was kept for "+display.Count(t.Lost, "round")+" on rewritten commits, in record format 1.")
	}
	return notes
}

func (rows table) print(p console.Printer) {
	if len(rows) == 0 {
		return
	}
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], len([]rune(cell)))
		}
	}
	p.Printf("")
	for _, row := range rows {
		line := fmt.Sprintf("%-*s", widths[0], row[0])
		for i, cell := range row[1:] {
			line += fmt.Sprintf("  %*s", widths[i+1], cell)
		}
		p.Printf("%s", line)
	}
}

// number writes a count in groups of three digits.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func tokens(n int) string {
	if n == 0 {
		return display.Unreported
	}
	return number(n)
}

// money gives a sum to the cent, unless it is so small that cents would hide it.
func money(usd float64) string {
	if usd < 0.1 {
		return display.Dollars(usd)
	}
	return fmt.Sprintf("$%.2f", usd)
}
