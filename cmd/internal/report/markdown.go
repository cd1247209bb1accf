package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Markdown writes the report for a pull request or a CI summary. Sessions are
// left out: they are local, and this text is made to be posted.
func Markdown(w io.Writer, d audit.RangeReport) error {
	var m markdown
	m.paragraph("# Evidence for %s", codeSpan(d.Range))
	m.paragraph("**%s.** Target %s. Findings: %s.", d.Headline(), codeSpan(d.Target), d.Tally())
	for _, c := range d.Commits {
		m.commit(c)
	}
	if len(d.Costs)+len(d.Stats.Builders) > 0 {
		m.paragraph("## Cost by engine")
	}
	m.costs(d.Costs, "")
	m.costs(d.Stats.Builders, " (fix)")
	_, err := w.Write(bytes.TrimSuffix(m.Bytes(), []byte("\n")))
	return err
}

// markdown starts every line with words of its own, so that no given text can open a block.
type markdown struct{ bytes.Buffer }

func (m *markdown) paragraph(format string, args ...any) { fmt.Fprintf(m, format+"\n\n", args...) }

func (m *markdown) costs(spent []record.Usage, role string) {
	for _, u := range spent {
		m.paragraph("- %s%s: %s; tokens in: %s; tokens out: %s; cost: %s", codeSpan(u.Engine), role,
			display.Count(u.Calls, "call"), tokens(u.InputTokens), tokens(u.OutputTokens), codeSpan(display.Dollars(u.CostUSD)))
	}
}

func (m *markdown) commit(c audit.CommitReport) {
	m.paragraph("## %s %s", codeSpan(record.Short(c.Commit)), prose(c.Subject))
	badges := []string{"**" + c.Standing() + "**"}
	if c.Test != "" {
		badges = append(badges, "tests "+string(c.Test))
	}
	if c.Flaky {
		badges = append(badges, "flaky")
	}
	if c.Verdict != "" {
		badges = append(badges, "review "+string(c.Verdict))
	}
	if c.NothingReviewed {
		badges = append(badges, "nothing reviewed")
	}
	for _, waiver := range c.Waivers {
		badges = append(badges, "waived "+codeSpan(waiver.Waiver.Of))
	}
	m.paragraph("%s", strings.Join(badges, " · "))
	for _, problem := range c.Problems {
		m.paragraph("- Why: %s", prose(problem.What))
	}
	for _, line := range c.Unreadable {
		m.paragraph("- An unreadable line: %s", prose(line.Why))
	}
	for _, r := range c.Runs {
		line := prose(runResult(console.Printer{}, r))
		if r.Run.Command != "" {
			line += ": " + codeSpan(r.Run.Command)
		}
		m.paragraph("- %s", line)
	}
	for _, r := range c.Decisions {
		m.paragraph("- %s", prose(waiverLine(console.Printer{}, r)))
	}
	for _, round := range c.Others {
		m.paragraph("- Also: %s", prose(roundLine(round.PastRound)))
		for _, f := range round.Raised {
			m.paragraph("  - Finding: %s", prose(endingLine(f)))
		}
	}
	for _, round := range c.Rounds {
		m.round(round)
	}
}

func (m *markdown) round(round audit.ReviewRound) {
	if r := round.Record; round.Hearing {
		m.paragraph("### A hearing of the builder's replies")
	} else if r == nil {
		m.paragraph("### A review that gave no verdict")
	} else {
		replaced := ""
		if round.Replaced {
			replaced = " (withdrawn or replaced)"
		}
		m.paragraph("### Round %d: %s%s", r.Review.Round, r.Result, replaced)
		m.quote(prose(reviewLine(console.Printer{}, *r)), r.Review.Summary)
		if unseen := len(r.Review.Paths()) + r.Review.MoreUnseen; unseen > 0 {
			m.paragraph("The reviewer did not see %s in full, such as binary or excluded ones.", display.Count(unseen, "file"))
		}
	}
	for _, f := range round.Findings {
		m.finding(f)
	}
}

func (m *markdown) finding(f audit.FindingReport) {
	m.paragraph("#### %s %s %s: %s", f.Status, f.Severity, codeSpan(f.Key), prose(display.Title(f.Finding)))
	if f.File != "" {
		m.paragraph("At %s", codeSpan(display.Place(f.Finding)))
	}
	var source strings.Builder
	for _, line := range f.Source {
		mark := ' '
		if line.Number == f.Line {
			mark = '>'
		}
		fmt.Fprintf(&source, "%c %4d  %s\n", mark, line.Number, line.Text)
	}
	if source.Len() > 0 {
		m.fenced(source.String())
	}
	raised := "Raised by " + prose(strings.Join(f.RaisedBy, " and "))
	if f.ConfirmedBy != "" {
		raised += ", confirmed by " + prose(f.ConfirmedBy)
	}
	if f.Scenario == f.Title {
		f.Scenario = ""
	}
	m.quote(raised, f.Scenario)
	if f.DisputedBy != "" {
		m.quote("Disputed by "+prose(f.DisputedBy), f.Dispute)
	}
	for _, s := range sides(f.Reply, f.Rulings) {
		m.quote(prose(s.Who), s.What)
	}
	if f.Waiver != nil {
		m.quote("Waived by "+prose(f.Waiver.Who), f.Waiver.Reason)
	}
}

// quote writes what someone said, keeping its line breaks if it has any.
func (m *markdown) quote(who, said string) {
	said = strings.TrimSpace(said)
	switch {
	case said == "":
		m.paragraph("%s.", who)
	case strings.Contains(said, "\n"):
		m.paragraph("%s:", who)
		m.fenced(said)
	default:
		m.paragraph("%s: %s", who, prose(said))
	}
}

func (m *markdown) fenced(text string) {
	fence := "``" + backticks(text)
	m.paragraph("%stext\n%s\n%[1]s", fence, strings.TrimRight(display.Block(text), "\n"))
}

// backticks is a run that is longer than any in text.
func backticks(text string) string {
	longest, run := 0, 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", longest+1)
}

// codeSpan makes text a Markdown code span.
func codeSpan(text string) string {
	fence := backticks(text)
	text = display.Line(text)
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// prose makes text safe inside a line of Markdown. A word that is more than a
// plain word becomes code: backslashes would not stop a forge from acting on
// an @name, a #number or an address.
func prose(text string) string {
	words := strings.Fields(display.Line(text))
	for i, word := range words {
		core := strings.TrimRight(strings.TrimLeft(word, `("'`), `.,:;?!"'`)
		if !strings.Contains(core, "(") {
			core = strings.TrimRight(core, `)"'`)
		}
		if plainWord(core) {
			continue
		}
		// Dots after a slash are part of a path, as in ./...
		before, after, _ := strings.Cut(word, core)
		if strings.HasSuffix(core, "/") {
			rest := strings.TrimLeft(after, ".")
			core, after = core+strings.TrimSuffix(after, rest), rest
		}
		words[i] = before + codeSpan(core) + after
	}
	return strings.Join(words, " ")
}

func plainWord(word string) bool {
	number := strings.Trim(word, "0123456789.,%") == ""
	return number || !strings.HasPrefix(word, "-") && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && r != '-' && r != '\''
	})
}
