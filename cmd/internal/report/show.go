package report

import (
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Show writes where a commit stands, every record on it and the last review's report, and nothing twice.
func Show(p console.Printer, s audit.Shown) {
	d, records := s.Decision, s.Records
	counts := map[string]bool{}
	if s.Landing != "" && s.Landing != d.Commit {
		printCover(p, s)
	} else {
		for _, list := range []*[]record.Record{&d.Checks, &d.Suites, &d.Reviews, &d.Waivers} {
			*list = slices.DeleteFunc(slices.Clone(*list), func(r record.Record) bool {
				counts[r.ID] = true
				return r.Commit == d.Commit
			})
		}
		Decision(p, d)
		records = withoutFindings(records, slices.Concat(verdict.OpenOnly(d.Findings), d.Withdrawn))
	}
	if len(records)+len(s.Unreadable) == 0 {
		p.Printf("\nNothing is recorded on %s.", record.Short(d.Commit))
		return
	}
	p.Printf("\nRecorded on %s:", record.Short(d.Commit))
	printRecords(p, records, counts)
	for _, line := range s.Unreadable {
		p.Printf("  %s %s: %s", p.Bad("unreadable line"), line.ID, display.Line(line.Why))
	}
	printRounds(p, s.Work)
	if s.Report != "" {
		// What comes before the engines' answers only sums them up, as the records above do.
		answers := s.Report[strings.Index(s.Report, "\n## Answer from ")+1:]
		p.Printf("\nFull report:")
		p.Indented("  ", answers)
	}
}

func printCover(p console.Printer, s audit.Shown) {
	how := "is covered by the landing of"
	switch s.Cover {
	case verdict.Late:
		how = "landed without the gate, and is covered by the " + p.Warn("late") + " run on"
	case verdict.ForgeMerge:
		how = "is a forge merge, with the tree of its gated parent"
	case verdict.Squash:
		how = "is a squash or rebase of the gated commit"
	default:
		if !s.Decision.Landed {
			how = "cannot merge alone, but is covered by the later commit"
		}
	}
	p.Printf("%s %s %s %s", p.Good("COVERED"), record.Short(s.Decision.Commit), how, record.Short(s.Landing))
	if s.Cover != verdict.Squash { // this clone may not have that commit
		p.Printf("  for its evidence: git twoengines show %s", record.Short(s.Landing))
	}
}

// withoutFindings leaves out the findings that have been shown with their replies, and all but the last copy of the others.
func withoutFindings(records []record.Record, shown []verdict.Standing) []record.Record {
	listed, last := map[string]bool{}, map[string]string{}
	for _, f := range shown {
		listed[f.Key] = true
	}
	for _, r := range records {
		if r.Finding != nil {
			last[r.Finding.Key] = r.ID
		}
	}
	return slices.DeleteFunc(slices.Clone(records), func(r record.Record) bool {
		if r.Finding != nil {
			return listed[r.Finding.Key] || last[r.Finding.Key] != r.ID
		}
		return r.Waiver == nil && listed[r.About()]
	})
}
