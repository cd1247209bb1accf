package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Entry is one commit's standing, in brief.
type Entry struct {
	Commit  string        `json:"commit"`
	Subject string        `json:"subject"`
	Landed  bool          `json:"landed"`
	Cover   verdict.Cover `json:"cover"`
	Landing string        `json:"landing,omitempty"` // the commit that vouches for it

	// What stands on the commit itself; empty if nothing counts.
	Test    record.Result   `json:"test"`
	Verdict record.Result   `json:"verdict"`
	Engines []string        `json:"engines"`
	Waivers []record.Record `json:"waivers"`

	Problems []verdict.Problem `json:"problems"` // why it is uncovered
}

// NewEntry sums up a judgement.
func NewEntry(commit, subject string, j verdict.Judgement) Entry {
	e := Entry{
		Commit: commit, Subject: subject, Landed: j.Landed, Cover: j.Cover,
		Engines: []string{}, Waivers: []record.Record{}, Problems: append([]verdict.Problem{}, j.Problems...),
	}
	if j.By != nil {
		e.Landing = j.By.Commit
	}
	d := j.Own
	if d == nil {
		return e
	}
	if e.Waivers = d.Waivers; d.Test != nil {
		e.Test = record.Pass
	} else if d.Has(verdict.TestsFailed) {
		e.Test = record.Fail
	}
	for _, review := range d.Reviews {
		e.Engines = append(e.Engines, review.Review.Engines...)
	}
	slices.Sort(e.Engines)
	e.Engines = slices.Compact(e.Engines)
	switch {
	case d.Has(verdict.OpenFindings):
		e.Verdict = record.ChangesRequired
	// An engine that asked for changes did not accept: a person overruled it.
	case len(d.Reviews) > 0 && !slices.ContainsFunc(d.Reviews, func(r record.Record) bool { return r.Result != record.Accept }):
		e.Verdict = record.Accept
	case len(d.Reviews) > 0, slices.ContainsFunc(d.Waivers, func(r record.Record) bool { return r.Waiver.Of == record.WaiveReview }):
		e.Verdict = record.Waived
	}
	return e
}

// Entry writes a commit on one line. The error tells a long list that nobody is reading.
func (p Printer) Entry(e Entry) error {
	line := make([]string, 0, 16)
	column := func(text string, width int, paint func(string) string) {
		const spaces = "            "
		line = append(line, paint(text), spaces[:max(1, width+1-len(text))])
	}
	plain := func(text string) string { return text }
	column(record.Short(e.Commit), 0, p.faint)
	switch e.Cover {
	case verdict.Landing:
		column("gated", len("uncovered"), p.good)
	case verdict.ForgeMerge:
		column("merge", len("uncovered"), plain)
	case verdict.Covered:
		column("covered", len("uncovered"), plain)
	case verdict.Uncovered:
		column("uncovered", 0, p.bad)
	}
	result := func(r record.Result, width int) {
		word, _, _ := strings.Cut(cmp.Or(string(r), "-"), " ")
		column(word, width, func(word string) string { return p.paintResult(r, word) })
	}
	result(e.Test, len("PASS"))
	result(e.Verdict, len("CHANGES"))
	column(display.Line(cmp.Or(strings.Join(e.Engines, "+"), "-")), len("claude"), plain)
	if len(e.Waivers) > 0 {
		var waived []string
		for _, waiver := range e.Waivers {
			waived = append(waived, waiver.Waiver.Of)
		}
		column("[waived: "+display.Line(strings.Join(waived, ", "))+"]", 0, p.warn)
	}
	_, err := io.WriteString(p.W, strings.Join(append(line, display.Line(e.Subject), "\n"), ""))
	return err
}

func (p Printer) paintResult(r record.Result, word string) string {
	switch r {
	case "":
		return word
	case record.Pass, record.Accept:
		return p.good(word)
	case record.Fail, record.ChangesRequired:
		return p.bad(word)
	default:
		return p.warn(word)
	}
}
