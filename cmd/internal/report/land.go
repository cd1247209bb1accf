package report

import (
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/land"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Land writes what became of each branch.
func Land(p console.Printer, r land.Result) {
	target := display.Line(r.Upstream())
	said := map[string]bool{} // the branches of a stack share its notices
	for _, b := range r.Branches {
		name := display.Line(strings.Replace(b.Name, b.Commit, record.Short(b.Commit), 1))
		switch {
		case b.LandedAs != "":
			p.Printf("%s %s on %s as %s", p.Good("Landed"), name, target, record.Short(b.LandedAs))
		case b.State == land.Landed:
			p.Printf("%s already has the work of %s", target, name)
		case len(b.Conflicts) > 0:
			p.Printf("%s %s conflicts with %s in %s", p.Bad("Not landed:"), name, target, display.Line(strings.Join(b.Conflicts, ", ")))
			p.Printf("  on that branch: git rebase %s, resolve the conflicts, then: git twoengines land", display.Line(display.ShellWord(r.Upstream())))
		default:
			p.Printf("%s %s", p.Bad("Not landed:"), name)
			printRefusal(p, b, r.Upstream())
		}
		for _, notice := range b.Notices {
			if !said[notice] || b.State != land.Landed {
				p.Printf("  %s %s", p.Warn("note:"), display.Line(strings.Join(strings.Fields(notice), " ")))
			}
			said[notice] = true
		}
	}
}

func printRefusal(p console.Printer, b land.Branch, upstream string) {
	for _, job := range b.Jobs {
		p.Printf("  %s", runLine(p, job.Record))
		Tail(p, job)
	}
	p.Indented("  ", b.Error)
	if b.Decision == nil {
		return
	}
	for _, finding := range verdict.OpenOnly(b.Decision.Findings) {
		printFinding(p, "open", finding.Finding)
	}
	for _, problem := range b.Decision.Problems {
		// What was not run because of the failure needs no line.
		if b.State == land.MustChange && !problem.Code.NeedsChange() {
			continue
		}
		p.Printf("  %s %s", p.Bad("-"), display.Line(problem.What))
		if !b.FailedRebased() {
			p.Indented("      ", p.Advice(problem.Next.String()))
		}
	}
	if b.FailedRebased() {
		p.Printf("  that was its rebased form, %s; on that branch: git rebase %s, fix the code and commit, then: git twoengines land",
			record.Short(b.Decision.Commit), display.Line(display.ShellWord(upstream)))
	}
}
