// Package report shows results to people and scripts. Whatever came from a user, a
// commit or a model passes through display.Line or display.Block, so that it stays text.
package report

import (
	"fmt"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Decision writes the answer, the evidence that counts and everything that is missing.
func Decision(p console.Printer, d verdict.Decision) {
	commit, target := record.Short(d.Commit), display.Line(d.Target)
	switch {
	case d.Mergeable && d.Late:
		p.Printf("%s %s landed on %s without the gate, and passed a %s run", p.Good("OK"), commit, target, p.Warn("late"))
	case d.Late:
		p.Printf("%s %s landed on %s without the gate, and has not passed a late run", p.Bad("REFUSED"), commit, target)
	case d.Mergeable && d.Landed:
		p.Printf("%s %s is on %s with the evidence it needed", p.Good("OK"), commit, target)
	case d.Mergeable && d.Behind != nil:
		p.Printf("%s %s has the evidence it needs, but cannot be merged: %s has moved on", p.Good("OK"), commit, target)
	case d.Mergeable:
		p.Printf("%s %s may merge into %s", p.Good("OK"), commit, target)
	default:
		p.Printf("%s %s may not merge into %s", p.Bad("REFUSED"), commit, target)
	}
	for _, check := range d.Checks {
		p.Printf("  %s", runLine(p, check))
	}
	for _, pass := range d.Suites {
		p.Printf("  %s", runLine(p, pass))
	}
	if d.TestsSkipped {
		TestsSkipped(p, "  ")
	}
	open := verdict.OpenOnly(d.Findings)
	for _, review := range d.Reviews {
		switch {
		case len(open) > 0:
		case review.Result == record.Accept:
			p.Printf("  %s", reviewLine(p, review))
		default:
			p.Printf("  %s; none of its findings is open", reviewLine(p, review))
		}
	}
	for _, waiver := range d.Waivers {
		p.Printf("  %s", waiverLine(p, waiver))
		for _, finding := range d.Findings {
			if finding.Key == waiver.Waiver.Of {
				p.Printf("         %s", p.Faint(findingTitle(finding.Finding)))
			}
		}
	}
	for _, finding := range d.Withdrawn {
		printEnded(p, string(record.FindingWithdrawn), finding.Finding)
		printReplies(p, nil, finding.Rulings)
	}
	for _, finding := range open {
		printFinding(p, "open", finding.Finding)
		printReplies(p, finding.Reply, finding.Rulings)
	}
	for _, problem := range d.Problems {
		p.Printf("  %s %s", p.Bad("-"), display.Line(problem.What))
		p.Indented("      ", p.Advice(problem.Next.String()))
	}
	if d.Behind != nil {
		p.Printf("  %s %s", p.Warn("note:"), display.Line(d.Behind.What))
		p.Indented("      ", d.Behind.Next.String())
	}
	for _, notice := range d.Notices {
		p.Printf("  %s %s", p.Warn("note:"), display.Line(notice))
	}
}

func resultWord(p console.Printer, r record.Record) string {
	return paintResult(p, r.Result, string(r.Result))
}

func runLine(p console.Printer, r record.Record) string {
	if r.Result == record.Withdrawn {
		return runResult(p, r)
	}
	return runResult(p, r) + ": " + display.Line(r.Run.Command)
}

// runResult is runLine without the command.
func runResult(p console.Printer, r record.Record) string {
	what := display.Line(r.Run.Name)
	switch {
	case r.Result == record.Withdrawn:
		return fmt.Sprintf("%-6s %s %s", r.Kind, resultWord(p, r), what)
	case r.Kind == record.KindCheck:
	case r.Run.Tests > 0:
		what += ", " + display.Count(r.Run.Tests, "test")
	default:
		what += ", uncounted"
	}
	what = strings.TrimPrefix(what, ", ")
	if r.Run.Flaky {
		what += ", " + p.Warn("flaky")
	}
	if r.Run.Exit != 0 {
		what += fmt.Sprintf(", exit %d", r.Run.Exit)
	}
	return fmt.Sprintf("%-6s %s %s, %s", r.Kind, resultWord(p, r), what, display.Took(r.Run.Took))
}

func reviewLine(p console.Printer, r record.Record) string {
	if r.Result == record.Withdrawn {
		return "review " + resultWord(p, r)
	}
	if r.Review.NothingReviewed {
		return fmt.Sprintf("review %s of %s: nothing was reviewed, as the policy excludes every changed file",
			resultWord(p, r), display.Span(r.Base, r.Commit))
	}
	line := fmt.Sprintf("review %s by %s (builder %s) of %s", resultWord(p, r),
		display.Line(strings.Join(r.Review.Engines, " and ")+display.InPlaceOf(*r.Review)),
		display.Line(strings.Join(r.Review.Builders, ", ")), display.Span(r.Base, r.Commit))
	if r.Review.Sandbox != "" {
		line += ", sandbox " + display.Line(r.Review.Sandbox)
	}
	if len(r.Review.FromCommits) > 0 {
		line += ", as a delta from " + acceptedBefore(*r.Review)
	}
	return line
}

// acceptedBefore names what a delta review started from.
func acceptedBefore(r record.Review) string {
	commits := make([]string, len(r.FromCommits))
	for i, commit := range r.FromCommits {
		commits[i] = record.Short(commit)
	}
	return "the ACCEPT of " + display.Line(strings.Join(commits, ", "))
}

func waiverLine(p console.Printer, r record.Record) string {
	what := display.Line(r.Waiver.Of)
	if r.Result == record.Revoked {
		what = "the waiver of " + what
	}
	line := fmt.Sprintf("%s %s by %s", resultWord(p, r), what, display.Line(r.Waiver.Who))
	if r.Waiver.Reason != "" {
		line += ": " + display.Line(r.Waiver.Reason)
	}
	return line
}

func findingTitle(f record.Finding) string {
	title := string(f.Severity)
	if place := display.Place(f); place != "" {
		title += ", " + place
	}
	return display.Line(title + ": " + display.Title(f))
}

func printFinding(p console.Printer, status string, f record.Finding) {
	printTagged(p, status, f, false)
}

// printTagged writes a finding, with its engine if two reviewed.
func printTagged(p console.Printer, status string, f record.Finding, dual bool) {
	p.Printf("  %s %s %s%s", p.Warn(status), display.Line(f.Key), display.Line(display.Tag(f, dual)), findingTitle(f))
	if f.Scenario != f.Title {
		p.Indented("      ", f.Scenario)
	}
	if f.ConfirmedBy != "" {
		p.Printf("      %s confirms it", display.Line(f.ConfirmedBy))
	}
	if f.DisputedBy != "" {
		p.Indented("      ", f.DisputedBy+" disputes it: "+f.Dispute)
	}
	if !f.Blocks && f.Severity != record.Nit {
		p.Printf("      %s", p.Faint("does not block: only the builder's engine holds it"))
	}
}

// Findings lists standing findings, numbered for a person to pick from.
func Findings(p console.Printer, findings []verdict.Standing) {
	for i, finding := range findings {
		printFinding(p, fmt.Sprintf("%d.", i+1), finding.Finding)
		printReplies(p, finding.Reply, finding.Rulings)
	}
}

// Waivers writes a line for each waiver or revocation.
func Waivers(p console.Printer, records []record.Record) {
	for _, r := range records {
		p.Printf("  %s", waiverLine(p, r))
	}
}

// printRecords writes one entry for each record, with who made it and when. counts has the ids of those that a decision rests on.
func printRecords(p console.Printer, records []record.Record, counts map[string]bool) {
	for _, r := range records {
		switch r.Kind {
		case record.KindTest, record.KindCheck:
			p.Printf("  %s", runLine(p, r))
			p.Indented("      ", r.Run.Why)
		case record.KindReview:
			p.Printf("  %s", reviewLine(p, r))
			p.Indented("      ", r.Review.Summary)
			printUnseen(p, *r.Review)
			printUsage(p, r.Review.Usage, r.Review.Took)
		case record.KindFinding:
			printFinding(p, "finding", *r.Finding)
			continue
		case record.KindWaiver:
			p.Printf("  %s", waiverLine(p, r))
		case record.KindReply, record.KindRuling:
			printSide(p, r)
		case record.KindRound:
			continue // the list of rounds has what a person wants of them
		case record.KindBuilt:
			line := "built  by " + r.Builder
			if r.Spent != nil {
				line += ": " + display.Count(r.Spent.Calls, "call") + display.Spent(*r.Spent)
			}
			p.Printf("  %s", display.Line(line))
		}
		origin := r.Time.Format("2006-01-02 15:04 MST") + ", " + display.Line(r.By)
		if r.Late {
			origin += ", late"
		}
		if counts[r.ID] {
			origin += ", counts"
		}
		if r.Signature != "" { // only the decision verifies it
			origin += ", with signature " + record.Short(r.Signature)
		}
		p.Printf("      %s", p.Faint(origin))
	}
}
