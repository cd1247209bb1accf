package report

import (
	"fmt"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Job writes a test's or check's result.
func Job(p console.Printer, j pipeline.Job) {
	p.Printf("%s", runLine(p, j.Record))
	p.Indented("  ", j.Run.Why)
	const mostFiles = 20
	for _, file := range j.Files[:min(len(j.Files), mostFiles)] {
		p.Printf("  %s: %s, %s", display.Line(file.Path), display.Count(file.Errors, "error"), display.Count(file.Warnings, "warning"))
	}
	if more := len(j.Files) - mostFiles; more > 0 {
		p.Printf("  and %s", display.Count(more, "more file"))
	}
}

// Tail writes the end of a failed job's output and where the rest is.
func Tail(p console.Printer, j pipeline.Job) {
	if j.Passed() {
		return
	}
	p.Indented("  | ", j.Tail)
	if j.Log != "" {
		p.Printf("  full log: %s", display.Line(j.Log))
	}
}

// Review writes a verdict and what became of each finding.
func Review(p console.Printer, r reviewing.Result) {
	p.Printf("Verdict: %s", resultWord(p, record.Record{Result: r.Verdict}))
	about := fmt.Sprintf("%s reviewed %s%s", strings.Join(r.Details.Engines, " and "), r.Scope, display.InPlaceOf(r.Details))
	if r.Hearing {
		about = strings.Join(r.Details.Engines, " and ") + " answered " + r.Scope
	} else if r.ReportFile == "" {
		about += fmt.Sprintf(" (builder %s), round %d", strings.Join(r.Details.Builders, ", "), r.Number)
	}
	if !r.Details.NothingReviewed {
		p.Printf("  %s", display.Line(about))
	}
	p.Indented("  ", r.Details.Summary)
	for _, status := range []verdict.Status{verdict.New, verdict.StillOpen, verdict.Waived, verdict.Withdrawn, verdict.Fixed} {
		for _, f := range r.Findings {
			if f.Status == status {
				printOutcome(p, f, len(r.Details.Engines) > 1)
			}
		}
	}
	printUnseen(p, r.Details)
	printUsage(p, r.Details.Usage, r.Details.Took)
	const stalledRounds = 2
	if r.Stalled >= stalledRounds {
		p.Printf("  %s no progress: %d rounds in a row left no fewer findings open. A person should look before another round is paid for.",
			p.Warn("note:"), r.Stalled)
	}
	if r.Shortfall != nil {
		p.Printf("  %s this is not enough to merge: %s", p.Warn("note:"), display.Line(r.Shortfall.What))
		p.Indented("      ", r.Shortfall.Next.String())
	}
	if r.ReportFile != "" {
		p.Printf("  advice only, not evidence; the report is in %s", display.Line(r.ReportFile))
	}
}

func printUnseen(p console.Printer, r record.Review) {
	if len(r.FromCommits) > 0 {
		p.Printf("      shown only what differs from %s", acceptedBefore(r))
	}
	for _, unseen := range r.Lists() {
		if len(*unseen.Paths) > 0 {
			p.Printf("      %s: %s", unseen.Reason, display.Line(strings.Join(*unseen.Paths, ", ")))
		}
	}
	if r.MoreUnseen > 0 {
		p.Printf("      and %d more, named in the full report", r.MoreUnseen)
	}
}

func printUsage(p console.Printer, usage []record.Usage, took time.Duration) {
	for _, u := range usage {
		line := strings.TrimSpace(u.Engine+" "+u.Model) + ": " + display.Count(u.Calls, "call") + ", " + display.Took(took) + display.Spent(u)
		p.Printf("      %s", p.Faint(display.Line(line)))
	}
}

// Merge writes where the branch went.
func Merge(p console.Printer, m gate.Merge) {
	switch commit := record.Short(m.Decision.Commit); {
	case m.Moved:
		p.Printf("%s %s is now at %s", p.Good("Merged"), display.Line(m.Branch), commit)
	case m.Merged:
		p.Printf("%s already has %s; there is nothing to move", display.Line(m.Branch), commit)
	}
}

// Error writes an error, after the finished work that it could not store, if any.
func Error(p console.Printer, err error) {
	printUnrecorded(p, err)
	p.Error(err)
}

func printUnrecorded(p console.Printer, err error) {
	switch err := err.(type) { //nolint:errorlint // there can be several
	case *gate.Unrecorded:
		switch result := err.Result.(type) {
		case []pipeline.Job:
			for _, job := range result {
				Job(p, job)
				Tail(p, job)
			}
		case reviewing.Result:
			Review(p, result)
		case []verdict.Standing:
			Findings(p, result)
		}
	case interface{ Unwrap() error }:
		printUnrecorded(p, err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range err.Unwrap() {
			printUnrecorded(p, inner)
		}
	}
}
