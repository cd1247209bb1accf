package report

import (
	"fmt"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/fix"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Fix writes the account of a loop: what was done, and what needs a person.
func Fix(p console.Printer, r fix.Result) {
	for _, job := range r.Failures {
		Job(p, job)
		Tail(p, job)
	}
	if r.Land == nil { // else the landing says where the work stands
		Decision(p, r.Decision)
		p.Printf("")
	}
	p.Printf("%s", stopped(p, r))
	for _, f := range r.Findings {
		p.Printf("  %-9s %s %s", f.Status, display.Line(f.Key), findingTitle(f.Finding))
	}
	for _, why := range r.Discarded {
		p.Printf("  %s an attempt, because %s", p.Warn("threw away"), display.Line(why))
	}
	printCommits(p, r)
	for _, u := range r.Costs {
		p.Printf("  %s: %s%s", display.Line(u.Engine), display.Count(u.Calls, "call"), display.Spent(u))
	}
	if r.Land != nil {
		Land(p, *r.Land)
	}
}

func stopped(p console.Printer, r fix.Result) string {
	after := fmt.Sprintf("after %s in %s", display.Count(r.Rounds, "round"), display.Took(r.Took))
	if r.Stopped == fix.Accepted {
		return p.Good("Accepted") + " " + after
	}
	again := "git twoengines fix"
	if r.Rebased {
		again += " --land"
	}
	why := map[fix.Stop]string{
		fix.RoundsUsed:  "the rounds are used up; " + again + " goes on from here",
		fix.NoChange:    "the builder changed nothing",
		fix.NoProgress:  "the last round mended nothing",
		fix.Upheld:      "the reviewer upheld a finding, so a person must decide: waive it, or have the code changed with " + again,
		fix.BudgetSpent: "the budget is spent; " + again + " goes on from here",
		fix.Blocked:     "see above for what is in the way",
	}
	return p.Bad("Stopped") + " " + after + ": " + why[r.Stopped]
}

func printCommits(p console.Printer, r fix.Result) {
	if len(r.Commits) == 0 {
		return
	}
	var ids []string
	for _, commit := range r.Commits {
		ids = append(ids, record.Short(commit))
	}
	made := fmt.Sprintf("%s by %s (%s)", display.Count(len(ids), "commit"), display.Line(r.Fixer), strings.Join(ids, ", "))
	if r.Moved {
		p.Printf("  %s, now on %s", made, display.Line(r.Branch))
		return
	}
	if r.KeptAt == "" { // they have landed
		p.Printf("  %s", made)
		return
	}
	p.Printf("  %s, kept at %s", made, r.KeptAt)
	take := "git merge --no-overwrite-ignore "
	if r.Rebased {
		take = "git rebase "
	}
	p.Indented("      ", "Your branch did not move: "+r.Why+"\nOnce your own edits are committed or stashed, take them: "+take+r.KeptAt)
}
