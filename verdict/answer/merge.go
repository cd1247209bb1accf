package answer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/record"
)

// Opinion is all that one engine said about one prompt.
type Opinion struct {
	Engine string
	Wrote  bool   // it wrote some of the range
	First  Answer // given independently
	Cross  Answer // given after seeing the other's First; zero if not asked
}

// Alone returns the findings of an engine that reviewed by itself.
func Alone(o Opinion) []record.Finding {
	findings := slices.Clone(o.First.Findings)
	for _, added := range o.Cross.Findings {
		// First keeps its positions, which the checks refer to.
		if i := slices.IndexFunc(findings, func(f record.Finding) bool { return repeats(f, added) }); i >= 0 {
			findings[i] = absorb(findings[i], added)
		} else {
			findings = append(findings, added)
		}
	}
	for i := range findings {
		findings[i].RaisedBy = []string{o.Engine}
		findings[i].Blocks = findings[i].Severity != record.Nit
	}
	return findings
}

// Merge makes one list of two engines' findings. No dispute clears a finding,
// and one that both raised blocks. If only one engine wrote any of the range,
// a should-fix that it alone raised blocks only when the other confirms it.
func Merge(a, b Opinion) []record.Finding {
	both := []string{a.Engine, b.Engine}
	if a.Wrote && !b.Wrote {
		a, b = b, a // where the two agree, the independent engine's words lead
	}
	ours, theirs := Alone(a), Alone(b)
	judge(ours, b)
	judge(theirs, a)
	for i, f := range theirs {
		if b.Wrote && !a.Wrote && f.Severity == record.ShouldFix && f.ConfirmedBy == "" {
			theirs[i].Blocks = false
		}
	}

	// Pairs join one to one, so that no engine can fold several findings of
	// the other into one that a single waiver would cover.
	joined, absorbed := map[int]bool{}, map[int]bool{}
	for _, pair := range duplicates(a, b, ours, theirs) {
		x, y := &ours[pair[0]], &theirs[pair[1]]
		for _, f := range []*record.Finding{x, y} {
			f.RaisedBy, f.Blocks, f.ConfirmedBy = slices.Clone(both), true, ""
		}
		if !joined[pair[0]] && !absorbed[pair[1]] && joinable(*x, *y) {
			*x = absorb(*x, *y)
			joined[pair[0]], absorbed[pair[1]] = true, true
		}
	}
	for i, f := range theirs {
		if !absorbed[i] {
			ours = append(ours, f)
		}
	}
	return ours
}

func judge(findings []record.Finding, by Opinion) {
	for _, check := range by.Cross.Checks {
		if f := &findings[check.Finding-1]; check.Confirmed {
			f.ConfirmedBy = by.Engine
		} else {
			f.DisputedBy, f.Dispute = by.Engine, check.Reason
		}
	}
}

// duplicates pairs positions in ours and theirs, the surest first.
func duplicates(a, b Opinion, ours, theirs []record.Finding) [][2]int {
	var exact, declared, alike [][2]int
	for i, x := range ours {
		for j, y := range theirs {
			if repeats(x, y) {
				exact = append(exact, [2]int{i, j})
			} else if sameTitle(x, y) {
				alike = append(alike, [2]int{i, j})
			}
		}
	}
	for _, check := range a.Cross.Checks {
		if check.Confirmed && check.SameAs > 0 {
			declared = append(declared, [2]int{check.SameAs - 1, check.Finding - 1})
		}
	}
	for _, check := range b.Cross.Checks {
		if check.Confirmed && check.SameAs > 0 {
			declared = append(declared, [2]int{check.Finding - 1, check.SameAs - 1})
		}
	}
	return slices.Concat(exact, declared, alike)
}

// Combine joins the lists from the parts of one review, each of which may
// raise the same finding. Blocking findings come first, the worst at the top.
func Combine(parts ...[]record.Finding) []record.Finding {
	var all []record.Finding
	for _, part := range parts {
		earlier := len(all)
		for _, f := range part {
			if i := slices.IndexFunc(all[:earlier], func(g record.Finding) bool { return repeats(g, f) }); i >= 0 {
				all[i] = absorb(all[i], f)
			} else {
				all = append(all, f)
			}
		}
	}
	order := func(f record.Finding) int {
		if f.Blocks {
			return f.Severity.Rank() - 3
		}
		return f.Severity.Rank()
	}
	slices.SortStableFunc(all, func(f, g record.Finding) int { return cmp.Compare(order(f), order(g)) })
	return all
}

func sameTitle(f, g record.Finding) bool {
	return f.File == g.File && strings.EqualFold(f.Title, g.Title)
}

// repeats reports whether two findings are plainly one.
func repeats(f, g record.Finding) bool {
	return joinable(f, g) && (f.Key != "" && f.Key == g.Key && f.File == g.File || sameTitle(f, g) && f.Line == g.Line)
}

// joinable keeps apart findings with different fates: an id may be waived or
// awaited, and rewording clears a finding about a commit message.
func joinable(f, g record.Finding) bool {
	sameKey := f.Key == g.Key || (f.Key == "" || g.Key == "") && sameTitle(f, g)
	return sameKey && (f.File == record.MessageFile) == (g.File == record.MessageFile)
}

// absorb makes one finding of two, with the worse severity and the words of both.
func absorb(f, g record.Finding) record.Finding {
	raisedBy := slices.Clone(f.RaisedBy)
	for _, engine := range g.RaisedBy {
		if !slices.Contains(raisedBy, engine) {
			raisedBy = append(raisedBy, engine)
		}
	}
	if f.Severity == record.Nit && g.Severity != record.Nit {
		f, g = g, f
	}
	if g.Severity.Rank() < f.Severity.Rank() {
		f.Severity = g.Severity
	}
	if f.Title != g.Title || f.File != g.File || f.Line != g.Line || !strings.Contains(f.Scenario, g.Scenario) {
		f.Scenario = strings.TrimSpace(fmt.Sprintf("%s\nAlso raised as: %s\n%s", f.Scenario, Headline(g), g.Scenario))
	}
	f.Key, f.RaisedBy, f.Blocks = cmp.Or(f.Key, g.Key), raisedBy, f.Blocks || g.Blocks || len(raisedBy) > 1
	f.ConfirmedBy = cmp.Or(f.ConfirmedBy, g.ConfirmedBy)
	if f.DisputedBy == "" {
		f.DisputedBy, f.Dispute = g.DisputedBy, g.Dispute
	}
	return f
}

// Headline gives f as an engine would in text: "blocker, sum.sh:3: title".
func Headline(f record.Finding) string {
	switch {
	case f.File == "":
		return fmt.Sprintf("%s: %s", f.Severity, f.Title)
	case f.Line == 0:
		return fmt.Sprintf("%s, %s: %s", f.Severity, f.File, f.Title)
	}
	return fmt.Sprintf("%s, %s:%d: %s", f.Severity, f.File, f.Line, f.Title)
}
