package session

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/report"
)

const clock = "2006-01-02 15:04"

// PrintList writes two lines for each session: what it is, and its badges.
func PrintList(p report.Printer, sessions []Session) {
	for _, s := range sessions {
		p.Printf("%s", s.heading())
		var badges []string
		for _, e := range s.Events {
			if e.Kind == Plan || e.Kind == Commit || e.Kind == Waiver {
				badges = append(badges, e.what()+" "+e.badge())
			}
		}
		p.Printf("  %s", report.Line(cmp.Or(strings.Join(badges, ", "), "nothing reviewed")))
	}
}

// Print writes the session's timeline, cost and summary.
func (s Session) Print(p report.Printer) {
	p.Printf("%s\n  in %s", s.heading(), report.Line(s.Worktree))
	if s.Dropped > 0 {
		p.Printf("  (%s not kept)", report.Count(s.Dropped, "earlier event"))
	}
	for _, e := range s.Events {
		line := fmt.Sprintf("%s  %-12s  %-13s %s", e.Time.Local().Format("15:04"), e.what(), e.badge(), e.Subject)
		if e.Round > 0 {
			line += fmt.Sprintf(" (round %d)", e.Round)
		}
		p.Printf("  %s", report.Line(strings.TrimSpace(line)))
		for _, f := range e.Findings {
			p.Printf("           %s", report.Line(strings.TrimSpace(fmt.Sprintf("%s %s %s", f.ID, f.Severity, f.Place))+": "+f.Title))
		}
		if e.Note != "" {
			p.Printf("           %s", report.Line(e.Note))
		}
	}
	for _, u := range s.Usage {
		line := u.Engine + ": " + report.Count(u.Calls, "call")
		if u.InputTokens+u.OutputTokens > 0 {
			line += fmt.Sprintf(", %d tokens in, %d out", u.InputTokens, u.OutputTokens)
		}
		p.Printf("  %s%s", report.Line(line), price(u.CostUSD))
	}
	if s.Summary != "" {
		p.Printf("\nSummary, written by a model:\n%s", report.Block(s.Summary))
	}
}

// PrintMemories writes a line for each memory.
func PrintMemories(p report.Printer, memories []Memory) {
	for _, m := range memories {
		p.Printf("%s", report.Line(fmt.Sprintf("%s  %s  %s", m.ID, m.State, m.Text)))
	}
}

func (s Session) heading() string {
	line := fmt.Sprintf("%s  %s  %s on %s, %s", s.ID, s.Started.Local().Format(clock), s.Engine, cmp.Or(s.Branch, "no branch"), s.Mode)
	if !s.Ended.IsZero() {
		line += ", ended"
	}
	return report.Line(line) + price(s.CostUSD())
}

func (e Event) what() string { return cmp.Or(record.Short(e.Commit), string(e.Kind)) }

// price says nothing where the CLI reported none.
func price(usd float64) string {
	if usd == 0 {
		return ""
	}
	return fmt.Sprintf(", $%.4f", usd)
}
