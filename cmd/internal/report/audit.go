package report

import (
	"slices"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Audit writes the exceptions, then the answer, where the end of a CI log shows it.
func Audit(p console.Printer, a audit.Result) {
	for _, merge := range a.ForgeMerges {
		p.Printf("%s forge merge, with the tree of its gated parent %s: %s",
			p.Faint(record.Short(merge.Commit)), record.Short(merge.Landing), display.Line(merge.Subject))
	}
	for _, waiver := range a.Waivers {
		p.Printf("%s %s", p.Faint(record.Short(waiver.Commit)), waiverLine(p, waiver))
	}
	for _, notice := range a.Notices {
		p.Printf("%s %s", p.Warn("note:"), display.Line(notice))
	}
	// Commits that landed share their advice; of those that have not, the newest one's covers the rest.
	var steps []string
	advised := false
	for _, e := range a.Uncovered {
		p.Printf("%s %s %s", p.Faint(record.Short(e.Commit)), p.Bad("uncovered"), display.Line(e.Subject))
		for _, problem := range e.Problems {
			p.Printf("  %s %s", p.Bad("-"), display.Line(problem.What))
			if (e.Landed || !advised) && !slices.Contains(steps, problem.Next.String()) && len(steps) < mostAdvice {
				steps = append(steps, problem.Next.String())
			}
		}
		advised = advised || !e.Landed
	}
	if a.OK {
		p.Printf("%s %s: %s covered by %s%s", p.Good("OK"), display.Line(a.Range), display.Count(a.Commits, "commit"), display.Count(a.Landings, "landing"), withWaivers(a.Waivers))
		return
	}
	p.Printf("%s %s: %d of %s uncovered", p.Bad("FAILED"), display.Line(a.Range), len(a.Uncovered), display.Count(a.Commits, "commit"))
	for _, next := range steps {
		p.Indented("  ", next)
	}
	if a.Shallow {
		p.Printf("  this clone is shallow, so it may lack what a landing builds on: git fetch --unshallow")
	}
	if slices.ContainsFunc(a.Uncovered, func(e audit.Entry) bool { return e.Landed && e.Problems[0].Code == verdict.NoEvidence }) {
		p.Printf("  a squash or rebase on a forge makes commits without evidence; land by fast-forward or merge commit")
	} else if advised {
		p.Printf("  if it was gated elsewhere: git twoengines sync there, then git twoengines sync --fetch-only here")
	}
}

const mostAdvice = 5

func withWaivers(waivers []record.Record) string {
	if len(waivers) == 0 {
		return ""
	}
	return ", with " + display.Count(len(waivers), "waiver")
}
