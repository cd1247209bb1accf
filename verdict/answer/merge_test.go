package answer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/git-twoengines/verdict/record"
)

func raised(severity record.Severity, titles ...string) Answer {
	var a Answer
	for _, title := range titles {
		a.Findings = append(a.Findings, newFinding(severity, "a.go", 1, title, ""))
	}
	return a
}

func TestMerge(t *testing.T) {
	confirm := Answer{Checks: []Check{{Finding: 1, Confirmed: true}}}
	dispute := Answer{Checks: []Check{{Finding: 1, Reason: "no"}}}
	allSame := Answer{Checks: []Check{{Finding: 1, Confirmed: true, SameAs: 1}, {Finding: 2, Confirmed: true, SameAs: 1}}}
	for name, c := range map[string]struct {
		builder, other Opinion
		want           string
	}{
		"a dispute does not clear":        {Opinion{Cross: dispute}, Opinion{First: raised(record.ShouldFix, "x")}, "should-fix x other blocks disputed:builder:no"},
		"builder's blocker":               {Opinion{First: raised(record.Blocker, "x")}, Opinion{Cross: dispute}, "blocker x builder blocks disputed:other:no"},
		"builder's should-fix":            {Opinion{First: raised(record.ShouldFix, "x")}, Opinion{}, "should-fix x builder"},
		"builder's confirmed should-fix":  {Opinion{First: raised(record.ShouldFix, "x")}, Opinion{Cross: confirm}, "should-fix x builder blocks confirmed:other"},
		"both wrote":                      {Opinion{First: raised(record.ShouldFix, "x")}, Opinion{Wrote: true}, "should-fix x builder blocks"},
		"a confirmed nit":                 {Opinion{Cross: confirm}, Opinion{First: raised(record.Nit, "x")}, "nit x other confirmed:builder"},
		"a nit from both":                 {Opinion{First: raised(record.Nit, "x")}, Opinion{First: raised(record.Nit, "X")}, "nit X builder+other blocks"},
		"added in the cross-check":        {Opinion{}, Opinion{Cross: raised(record.ShouldFix, "x")}, "should-fix x other blocks"},
		"ordinary answers to cross-check": {Opinion{First: raised(record.ShouldFix, "x"), Cross: raised(record.ShouldFix, "x")}, Opinion{Cross: raised(record.ShouldFix, "x")}, "should-fix x builder+other blocks"},
		"two blockers called one nit":     {Opinion{First: raised(record.Nit, "n"), Cross: allSame}, Opinion{First: raised(record.Blocker, "x", "y")}, "blocker x builder+other blocks; blocker y builder+other blocks"},
	} {
		c.builder.Engine, c.builder.Wrote, c.other.Engine = "builder", true, "other"
		var got []string
		for _, f := range Merge(c.builder, c.other) {
			text := fmt.Sprintf("%s %s %s", f.Severity, f.Title, strings.Join(f.RaisedBy, "+"))
			if f.Blocks {
				text += " blocks"
			}
			if f.ConfirmedBy != "" {
				text += " confirmed:" + f.ConfirmedBy
			}
			if f.DisputedBy != "" {
				text += " disputed:" + f.DisputedBy + ":" + f.Dispute
			}
			got = append(got, text)
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func drawFindings(t *rapid.T) []record.Finding {
	pick := func(t *rapid.T, from ...string) string { return rapid.SampledFrom(from).Draw(t, "word") }
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) record.Finding {
		f := newFinding(record.Severity(pick(t, "blocker", "should-fix", "nit")), pick(t, "a.go", record.MessageFile),
			rapid.IntRange(1, 2).Draw(t, "line"), pick(t, "T1", "T2", "T3"), pick(t, "", "S1", "S2", "S3"))
		f.Key = pick(t, "", "", "k1", "k2")
		return f
	}), 0, 4).Draw(t, "findings")
}

func drawCrossCheck(t *rapid.T, own, others Answer) Answer {
	cross := Answer{Findings: drawFindings(t)}
	for i := range others.Findings {
		if rapid.Bool().Draw(t, "checked") {
			cross.Checks = append(cross.Checks, Check{
				Finding: i + 1, Confirmed: rapid.Bool().Draw(t, "confirmed"), SameAs: rapid.IntRange(0, len(own.Findings)).Draw(t, "same"),
			})
		}
	}
	return cross
}

func TestDualIsNeverWeaker(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var parts [][]record.Finding
		var owed []record.Finding
		wrote := rapid.SliceOfN(rapid.Bool(), 2, 2).Draw(t, "wrote")
		for range rapid.IntRange(1, 2).Draw(t, "parts") {
			a := Opinion{Engine: "a", Wrote: wrote[0], First: Answer{Findings: drawFindings(t)}}
			b := Opinion{Engine: "b", Wrote: wrote[1], First: Answer{Findings: drawFindings(t)}}
			a.Cross, b.Cross = drawCrossCheck(t, a.First, b.First), drawCrossCheck(t, b.First, a.First)
			parts = append(parts, Merge(a, b))
			for _, o := range []Opinion{a, b} {
				builders := o.Wrote && wrote[0] != wrote[1]
				for _, f := range slices.Concat(o.First.Findings, o.Cross.Findings) {
					if f.Severity == record.Blocker || f.Severity == record.ShouldFix && !builders {
						f.RaisedBy = []string{o.Engine}
						owed = append(owed, f)
					}
				}
			}
		}
		merged := Combine(parts...)
		for _, f := range owed {
			if !slices.ContainsFunc(merged, func(g record.Finding) bool {
				words := g.Title + g.Scenario
				return g.Blocks && g.Severity.Rank() <= f.Severity.Rank() && g.File == f.File && (f.Key == "" || g.Key == f.Key) &&
					slices.Contains(g.RaisedBy, f.RaisedBy[0]) && strings.Contains(words, f.Title) && strings.Contains(words, f.Scenario)
			}) {
				t.Fatalf("%+v is lost or softened in %+v", f, merged)
			}
		}
	})
}
