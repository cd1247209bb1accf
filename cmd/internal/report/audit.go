package report

import (
	"slices"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Audit says whether landings cover every commit of a range.
type Audit struct {
	OK          bool            `json:"ok"`
	Range       string          `json:"range"`
	Target      string          `json:"target"`
	Tip         string          `json:"tip"`
	Commits     int             `json:"commits"`
	Landings    int             `json:"landings"` // those that vouch for the commits, in the range or after it
	Uncovered   []Entry         `json:"uncovered"`
	ForgeMerges []Entry         `json:"forge_merges"`
	Waivers     []record.Record `json:"waivers"` // those that the landings rest on
	Notices     []string        `json:"notices"` // about the landings
	Shallow     bool            `json:"shallow"`
}

// Audit writes the exceptions, then the answer, where the end of a CI log shows it.
func (p Printer) Audit(a Audit) {
	for _, merge := range a.ForgeMerges {
		p.Printf("%s forge merge, with the tree of its gated parent %s: %s",
			p.faint(record.Short(merge.Commit)), record.Short(merge.Landing), display.Line(merge.Subject))
	}
	for _, waiver := range a.Waivers {
		p.Printf("%s %s", p.faint(record.Short(waiver.Commit)), p.waiverLine(waiver))
	}
	for _, notice := range a.Notices {
		p.Printf("%s %s", p.warn("note:"), display.Line(notice))
	}
	// Commits that landed share their advice; of those that have not, the newest one's covers the rest.
	var advice []string
	advised := false
	for _, e := range a.Uncovered {
		p.Printf("%s %s %s", p.faint(record.Short(e.Commit)), p.bad("uncovered"), display.Line(e.Subject))
		for _, problem := range e.Problems {
			p.Printf("  %s %s", p.bad("-"), display.Line(problem.What))
			if (e.Landed || !advised) && !slices.Contains(advice, problem.Next) && len(advice) < mostAdvice {
				advice = append(advice, problem.Next)
			}
		}
		advised = advised || !e.Landed
	}
	if a.OK {
		p.Printf("%s %s: %s covered by %s%s", p.good("OK"), display.Line(a.Range), display.Count(a.Commits, "commit"), display.Count(a.Landings, "landing"), withWaivers(a.Waivers))
		return
	}
	p.Printf("%s %s: %d of %s uncovered", p.bad("FAILED"), display.Line(a.Range), len(a.Uncovered), display.Count(a.Commits, "commit"))
	for _, next := range advice {
		p.indented("  ", next)
	}
	if a.Shallow {
		p.Printf("  this clone is shallow, so it may lack what a landing builds on: git fetch --unshallow")
	}
	if slices.ContainsFunc(a.Uncovered, func(e Entry) bool { return e.Landed && e.Problems[0].Code == verdict.NoEvidence }) {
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
