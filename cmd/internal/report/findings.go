package report

import (
	"fmt"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

func printOutcome(p console.Printer, f verdict.Outcome, dual bool) {
	if f.Status == verdict.Fixed || f.Status == verdict.Withdrawn {
		printEnded(p, string(f.Status), f.Finding)
	} else {
		printTagged(p, string(f.Status), f.Finding, dual)
	}
	printReplies(p, nil, f.Rulings)
	switch {
	case f.Waiver != nil:
		p.Printf("      %s", waiverLine(p, *f.Waiver))
	case f.Unanswered && f.Earlier != nil && f.Earlier.Since == verdict.OtherFiles:
		p.Printf("      its file has not changed, and the review did not call it fixed, so it stands")
	case f.Unanswered:
		p.Printf("      not raised this time, but the content is the same, so it stands")
	}
}

func printEnded(p console.Printer, status string, f record.Finding) {
	p.Printf("  %s %s %s", p.Good(status), display.Line(f.Key), findingTitle(f))
}

// printReplies writes both sides of each hearing, and then a reply that waits for one.
func printReplies(p console.Printer, waiting *record.Record, rulings []record.Record) {
	for _, s := range sides(waiting, rulings) {
		p.Indented("      ", s.String())
	}
}

// side is what the builder or an engine said about a finding.
type side struct{ Who, What string }

func (s side) String() string {
	if s.What == "" {
		return s.Who
	}
	return s.Who + ": " + s.What
}

func sides(waiting *record.Record, rulings []record.Record) []side {
	verbs := map[record.Result]string{
		record.Upheld: "Upheld by ", record.Withdrawn: "Withdrawn by ", record.Fixed: "Called fixed by ",
	}
	var all []side
	for _, r := range rulings {
		if r.Result != record.Fixed {
			all = append(all, side{"Reply by " + r.Ruling.ReplyBy, r.Ruling.Reply})
		}
		all = append(all, side{verbs[r.Result] + r.Ruling.Engine, r.Ruling.Reason})
	}
	if waiting != nil {
		all = append(all, side{"Reply by " + waiting.By + ", not heard yet", waiting.Reply.Reason})
	}
	return all
}

// printSide writes a reply or a ruling among a commit's records.
func printSide(p console.Printer, r record.Record) {
	if r.Reply != nil {
		p.Printf("  reply  to %s", display.Line(r.About()))
		p.Indented("      ", r.Reply.Reason)
		return
	}
	p.Printf("  ruling on %s", display.Line(r.About()))
	printReplies(p, nil, []record.Record{r})
}

// printRounds writes the history of the work, unless its one round has just been shown.
func printRounds(p console.Printer, w verdict.WorkHistory) {
	if len(w.Rounds) == 0 || len(w.Rounds) == 1 && !w.Rounds[0].Rewritten {
		return
	}
	p.Printf("\nRounds of this work:")
	for _, round := range w.Rounds {
		p.Printf("  %s", display.Line(roundLine(round)))
		for _, f := range w.Findings {
			if f.Raised == round.ID {
				p.Printf("      %s", display.Line(endingLine(f)))
			}
		}
	}
	for _, u := range w.Costs {
		p.Printf("  %s", p.Faint(display.Line("in all, "+u.Engine+": "+display.Count(u.Calls, "call")+display.Spent(u))))
	}
}

// roundLine says in one line how a round went.
func roundLine(r verdict.PastRound) string {
	name := fmt.Sprintf("round %d: %s", r.Number, strings.ReplaceAll(string(r.Outcome), "-", " "))
	if !r.IsReview() {
		name = strings.ReplaceAll(string(r.Outcome), "-", " ")
	}
	line := fmt.Sprintf("%s, by %s, on %s", name, strings.Join(r.Engines, " and "), record.Short(r.Commit))
	if r.Rewritten {
		line += " (since rewritten)"
	}
	return line
}

// endingLine says in one line what became of a finding.
func endingLine(f verdict.Ending) string {
	return fmt.Sprintf("%s %s %s: %s", f.Status, f.Key, f.Severity, display.Title(record.Finding{Title: f.Title}))
}
