package session

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

const clock = "2006-01-02 15:04"

// PrintList writes two lines for each session: what it is, and its badges.
func PrintList(p console.Printer, sessions []Session) {
	for _, s := range sessions {
		p.Printf("%s", s.heading())
		var badges []string
		for _, e := range s.Events {
			if e.Kind == Plan || e.Kind == Commit || e.Kind == Waiver {
				badges = append(badges, e.what()+" "+e.badge())
			}
		}
		p.Printf("  %s", display.Line(cmp.Or(strings.Join(badges, ", "), "nothing reviewed")))
	}
}

// Print writes the session's timeline, cost and summary.
func (s Session) Print(p console.Printer) {
	p.Printf("%s\n  in %s", s.heading(), display.Line(s.Worktree))
	if s.Dropped > 0 {
		p.Printf("  (%s not kept)", display.Count(s.Dropped, "earlier event"))
	}
	for _, e := range s.Events {
		line := fmt.Sprintf("%s  %-12s  %-13s %s", e.Time.Local().Format("15:04"), e.what(), e.badge(), e.Subject)
		if e.Round > 0 {
			line += fmt.Sprintf(" (round %d)", e.Round)
		}
		p.Printf("  %s", display.Line(strings.TrimSpace(line)))
		for _, f := range e.Findings {
			p.Printf("           %s", display.Line(strings.TrimSpace(fmt.Sprintf("%s %s %s", f.ID, f.Severity, f.Place))+": "+f.Title))
		}
		if e.Note != "" {
			p.Printf("           %s", display.Line(e.Note))
		}
	}
	for _, u := range s.Usage {
		p.Printf("  %s: %s%s", display.Line(u.Engine), display.Count(u.Calls, "call"), display.Spent(u))
	}
	if s.Summary != "" {
		p.Printf("\nSummary, written by a model:\n%s", display.Block(s.Summary))
	}
}

// PrintMemories writes a line for each memory.
func PrintMemories(p console.Printer, memories []Memory) {
	for _, m := range memories {
		p.Printf("%s", display.Line(fmt.Sprintf("%s  %s  %s", m.ID, m.State, m.Text)))
	}
}

func (s Session) heading() string {
	line := fmt.Sprintf("%s  %s  %s on %s, %s", s.ID, s.Started.Local().Format(clock), s.Engine, cmp.Or(s.Branch, "no branch"), s.Mode)
	if !s.Ended.IsZero() {
		line += ", ended"
	}
	return display.Line(line) + display.Spent(record.Usage{CostUSD: s.CostUSD()})
}

func (e Event) what() string { return cmp.Or(record.Short(e.Commit), string(e.Kind)) }

// badge sums the event up: "Pass", "Findings (2)", "No verdict", "Waived" and so on.
func (e Event) badge() string {
	switch {
	case e.Outcome == Pass:
		return "Pass"
	case e.Outcome == Findings:
		return fmt.Sprintf("Findings (%d)", e.Blocking)
	case e.Outcome == NoVerdict:
		return "No verdict"
	case e.Kind == Waiver:
		return "Waived"
	case e.Kind == Stop:
		return "Sent back"
	}
	return "Written"
}
