package report

import (
	"fmt"
	"strings"
	"time"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Job is a finished test or check.
type Job struct {
	record.Record
	Log   string      `json:"log,omitempty"`
	Tail  string      `json:"tail,omitempty"` // of a failure's output
	Files []FileTally `json:"files,omitempty"`
}

// FileTally counts the diagnostics that a check printed about one file.
type FileTally struct {
	Path     string `json:"path"`
	Errors   int    `json:"errors"`
	Warnings int    `json:"warnings"`
}

// Passed reports whether the job passed.
func (j Job) Passed() bool { return j.Result == record.Pass }

// Job writes a test's or check's result.
func (p Printer) Job(j Job) {
	p.Printf("%s", p.runLine(j.Record))
	p.indented("  ", j.Run.Why)
	const mostFiles = 20
	for _, file := range j.Files[:min(len(j.Files), mostFiles)] {
		p.Printf("  %s: %s, %s", display.Line(file.Path), display.Count(file.Errors, "error"), display.Count(file.Warnings, "warning"))
	}
	if more := len(j.Files) - mostFiles; more > 0 {
		p.Printf("  and %s", display.Count(more, "more file"))
	}
}

// Tail writes the end of a failed job's output and where the rest is.
func (p Printer) Tail(j Job) {
	if j.Passed() {
		return
	}
	p.indented("  | ", j.Tail)
	if j.Log != "" {
		p.Printf("  full log: %s", display.Line(j.Log))
	}
}

// Review is a finished review, whether evidence or advice.
type Review struct {
	Verdict record.Result `json:"verdict"`
	Scope   string        `json:"scope"`
	Commit  string        `json:"commit,omitempty"`
	Base    string        `json:"base,omitempty"`
	verdict.Round
	Details record.Review `json:"review"`
	// ReportFile is where an advisory review's report is kept.
	ReportFile string `json:"report_file,omitempty"`
	// Shortfall says why an ACCEPT is not enough by itself.
	Shortfall *verdict.Problem `json:"shortfall,omitempty"`
}

// Review writes a verdict and what became of each finding.
func (p Printer) Review(r Review) {
	p.Printf("Verdict: %s", p.result(record.Record{Result: r.Verdict}))
	about := fmt.Sprintf("%s reviewed %s", strings.Join(r.Details.Engines, " and "), r.Scope)
	if r.ReportFile == "" {
		about += fmt.Sprintf(" (builder %s), round %d", strings.Join(r.Details.Builders, ", "), r.Number)
	}
	p.Printf("  %s", display.Line(about))
	p.indented("  ", r.Details.Summary)
	for _, status := range []verdict.Status{verdict.New, verdict.StillOpen, verdict.Waived, verdict.Fixed} {
		for _, f := range r.Findings {
			if f.Status == status {
				p.outcome(f)
			}
		}
	}
	p.unseen(r.Details)
	p.usage(r.Details.Usage, r.Details.Took)
	const stalledRounds = 2
	if r.Stalled >= stalledRounds {
		p.Printf("  %s no progress: %d rounds in a row left no fewer findings open. A person should look before another round is paid for.",
			p.warn("note:"), r.Stalled)
	}
	if r.Shortfall != nil {
		p.Printf("  %s this is not enough to merge: %s", p.warn("note:"), display.Line(r.Shortfall.What))
		p.indented("      ", r.Shortfall.Next)
	}
	if r.ReportFile != "" {
		p.Printf("  advice only, not evidence; the report is in %s", display.Line(r.ReportFile))
	}
}

func (p Printer) outcome(f verdict.Outcome) {
	if f.Status == verdict.Fixed {
		p.Printf("  %s %s %s", p.good(string(f.Status)), display.Line(f.Key), findingTitle(f.Finding))
		return
	}
	p.finding(string(f.Status), f.Finding)
	if f.Waiver != nil {
		p.Printf("      %s", p.waiverLine(*f.Waiver))
	}
	if f.Unanswered {
		p.Printf("      not raised this time, but the content is the same, so it stands")
	}
}

func (p Printer) unseen(r record.Review) {
	if len(r.Binary) > 0 {
		p.Printf("      binary, listed by name: %s", display.Line(strings.Join(r.Binary, ", ")))
	}
	if len(r.Excluded) > 0 {
		p.Printf("      excluded by the policy: %s", display.Line(strings.Join(r.Excluded, ", ")))
	}
	if r.MoreUnseen > 0 {
		p.Printf("      and %d more, named in the full report", r.MoreUnseen)
	}
}

func (p Printer) usage(usage []record.Usage, took time.Duration) {
	for _, u := range usage {
		line := strings.TrimSpace(u.Engine+" "+u.Model) + ": " + display.Count(u.Calls, "call") + ", " + display.Took(took) + display.Spent(u)
		p.Printf("      %s", p.faint(display.Line(line)))
	}
}

// Run is what `run` did and where that leaves the commit.
type Run struct {
	Decision verdict.Decision `json:"decision"`
	Jobs     []Job            `json:"jobs"` // what ran now; reused evidence is only in Decision
	Review   *Review          `json:"review"`
	Merge    *Merge           `json:"merge,omitempty"`
}

// Merge is a fast-forward that was asked for.
type Merge struct {
	Decision verdict.Decision `json:"decision"`
	Merged   bool             `json:"merged"`
	Branch   string           `json:"branch"`
	From     string           `json:"from"` // empty if the merge created the branch
	Moved    bool             `json:"moved"`
}

// Merge writes where the branch went.
func (p Printer) Merge(m Merge) {
	switch commit := record.Short(m.Decision.Commit); {
	case m.Moved:
		p.Printf("%s %s is now at %s", p.good("Merged"), display.Line(m.Branch), commit)
	case m.Merged:
		p.Printf("%s already has %s; there is nothing to move", display.Line(m.Branch), commit)
	}
}

// Evidence is everything recorded on one commit.
type Evidence struct {
	Decision   verdict.Decision    `json:"decision"`
	Records    []record.Record     `json:"records"`
	Unreadable []record.Unreadable `json:"unreadable,omitempty"`
	Report     string              `json:"report"` // the last review's, in full
}

// Evidence writes the decision, every record and the last review's report.
func (p Printer) Evidence(e Evidence) {
	p.Decision(e.Decision)
	if len(e.Records)+len(e.Unreadable) == 0 {
		p.Printf("\nNothing is recorded on %s.", record.Short(e.Decision.Commit))
		return
	}
	p.Printf("\nRecorded on %s:", record.Short(e.Decision.Commit))
	p.Records(e.Records)
	for _, line := range e.Unreadable {
		p.Printf("  %s %s: %s", p.bad("unreadable line"), line.ID, display.Line(line.Why))
	}
	if e.Report != "" {
		p.Printf("\nFull report:")
		p.indented("  ", e.Report)
	}
}
