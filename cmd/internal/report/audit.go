package report

import (
	"fmt"
	"slices"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

const (
	mostListed = 10 // commits of one kind; more are summed up
	mostAdvice = 5
)

// Audit writes the exceptions, then the answer, where the end of a CI log shows it.
func Audit(p console.Printer, a audit.Result) {
	listEntries(p, a.ForgeMerges, "forge merge, with the tree of its gated parent")
	listEntries(p, a.Squashes, "squash or rebase of the gated commit")
	listEntries(p, a.Late, p.Warn("late")+", settled by the run on")
	for _, waiver := range a.Waivers {
		p.Printf("%s %s", p.Faint(record.Short(waiver.Commit)), waiverLine(p, waiver))
	}
	for _, notice := range a.Notices {
		p.Printf("%s %s", p.Warn("note:"), display.Line(notice))
	}
	name, commits := display.Line(a.Range), display.Count(a.Commits, "commit")
	if a.OK {
		p.Printf("%s %s: %s covered by %s%s", p.Good("OK"), name, commits, display.Count(a.Landings, "landing"), exceptions(a))
		return
	}
	listUncovered(p, a)
	p.Printf("%s %s: %d of %s uncovered", p.Bad("FAILED"), name, len(a.Uncovered), commits)
	for _, next := range auditAdvice(a) {
		p.Indented("  ", next)
	}
}

func listEntries(p console.Printer, entries []audit.Entry, what string) {
	for _, e := range entries[:min(len(entries), mostListed)] {
		p.Printf("%s %s %s: %s", p.Faint(record.Short(e.Commit)), what, record.Short(e.Landing), display.Line(e.Subject))
	}
	more := len(entries) - mostListed
	if more > 0 {
		p.Printf("  and %d more like these", more)
	}
}

// listUncovered gives the newest commits with their reasons and, if there are more, all as ranges.
func listUncovered(p console.Printer, a audit.Result) {
	listed := a.Uncovered
	if len(listed) > mostListed {
		listed = listed[:3]
	}
	for _, e := range listed {
		p.Printf("%s %s %s", p.Faint(record.Short(e.Commit)), p.Bad("uncovered"), display.Line(e.Subject))
		for _, problem := range e.Problems {
			p.Printf("  %s %s", p.Bad("-"), display.Line(problem.What))
		}
	}
	if len(listed) == len(a.Uncovered) {
		return
	}
	p.Printf("and %d more; --json gives each with its reason. All of them, in ranges:", len(a.Uncovered)-len(listed))
	unlanded := len(a.Uncovered)
	for _, gap := range a.Gaps {
		unlanded -= gap.Uncovered
		p.Printf("%s %s %s", p.Faint(gap.Name()), display.Count(gap.Uncovered, "commit"), p.Bad("uncovered"))
	}
	if unlanded > 0 {
		newest := a.Uncovered[slices.IndexFunc(a.Uncovered, func(e audit.Entry) bool { return !e.Landed })]
		name := record.Short(a.Tip) + ".." + record.Short(newest.Commit)
		p.Printf("%s %s %s, not landed", p.Faint(name), display.Count(unlanded, "commit"), p.Bad("uncovered"))
	}
}

func auditAdvice(a audit.Result) []string {
	// Commits that landed share their advice; of those that have not, the newest one's covers the rest.
	var steps []string
	unlanded := false
	for _, e := range a.Uncovered {
		for _, problem := range e.Problems {
			next := problem.Next.String()
			if (e.Landed || !unlanded) && !slices.Contains(steps, next) && len(steps) < mostAdvice {
				steps = append(steps, next)
			}
		}
		unlanded = unlanded || !e.Landed
	}
	if a.Shallow {
		steps = append(steps, "this clone is shallow, so it may lack what a landing builds on: git fetch --unshallow")
	}
	if unlanded {
		steps = append(steps, "if it was gated elsewhere: git twoengines sync there, then git twoengines sync --fetch-only here")
	}
	if len(a.Gaps) > 0 {
		all := audit.Gap{Base: a.Gaps[len(a.Gaps)-1].Base, Head: a.Gaps[0].Head}
		late := advice.Subject{Into: a.Into, Late: all.Name()}
		steps = append(steps, "to test and review what landed without the gate: "+late.Command("run"))
	}
	return steps
}

func exceptions(a audit.Result) (text string) {
	if len(a.Late) > 0 {
		text += fmt.Sprintf(", %d late", len(a.Late))
	}
	if len(a.Waivers) > 0 {
		text += ", with " + display.Count(len(a.Waivers), "waiver")
	}
	return text
}
