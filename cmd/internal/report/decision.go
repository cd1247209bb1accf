package report

import (
	"fmt"
	"strings"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Decision writes the answer, the evidence that counts and everything that is missing.
func (p Printer) Decision(d verdict.Decision) {
	commit, target := record.Short(d.Commit), display.Line(d.Target)
	switch {
	case d.Mergeable && d.Landed:
		p.Printf("%s %s is on %s with the evidence it needed", p.good("OK"), commit, target)
	case d.Mergeable:
		p.Printf("%s %s may merge into %s", p.good("OK"), commit, target)
	default:
		p.Printf("%s %s may not merge into %s", p.bad("REFUSED"), commit, target)
	}
	for _, check := range d.Checks {
		p.Printf("  %s", p.runLine(check))
	}
	if d.Test != nil {
		p.Printf("  %s", p.runLine(*d.Test))
	}
	open := verdict.OpenOnly(d.Findings)
	for _, review := range d.Reviews {
		if len(open) == 0 {
			p.Printf("  %s", p.reviewLine(review))
		}
	}
	for _, waiver := range d.Waivers {
		p.Printf("  %s", p.waiverLine(waiver))
		for _, finding := range d.Findings {
			if finding.Key == waiver.Waiver.Of {
				p.Printf("         %s", p.faint(findingTitle(finding.Finding)))
			}
		}
	}
	for _, finding := range open {
		p.finding("open", finding.Finding)
	}
	for _, problem := range d.Problems {
		p.Printf("  %s %s", p.bad("-"), display.Line(problem.What))
		p.indented("      ", p.advice(problem.Next))
	}
	for _, notice := range d.Notices {
		p.Printf("  %s %s", p.warn("note:"), display.Line(notice))
	}
}

func (p Printer) result(r record.Record) string { return p.paintResult(r.Result, string(r.Result)) }

func (p Printer) runLine(r record.Record) string {
	what := display.Line(r.Run.Name)
	switch {
	case r.Result == record.Withdrawn:
		return fmt.Sprintf("%-6s %s %s", r.Kind, p.result(r), what)
	case r.Kind == record.KindCheck:
	case r.Run.Tests > 0:
		what = display.Count(r.Run.Tests, "test")
	default:
		what = "uncounted"
	}
	if r.Run.Exit != 0 {
		what += fmt.Sprintf(", exit %d", r.Run.Exit)
	}
	return fmt.Sprintf("%-6s %s %s, %s: %s", r.Kind, p.result(r), what, display.Took(r.Run.Took), display.Line(r.Run.Command))
}

func (p Printer) reviewLine(r record.Record) string {
	if r.Result == record.Withdrawn {
		return "review " + p.result(r)
	}
	line := fmt.Sprintf("review %s by %s (builder %s) of %s", p.result(r),
		display.Line(strings.Join(r.Review.Engines, " and ")), display.Line(strings.Join(r.Review.Builders, ", ")), display.Span(r.Base, r.Commit))
	if r.Review.Sandbox != "" {
		line += ", sandbox " + display.Line(r.Review.Sandbox)
	}
	return line
}

func (p Printer) waiverLine(r record.Record) string {
	line := fmt.Sprintf("waiver %s %s by %s", p.result(r), display.Line(r.Waiver.Of), display.Line(r.Waiver.Who))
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
	return display.Line(title + ": " + f.Title)
}

func (p Printer) finding(status string, f record.Finding) {
	p.Printf("  %s %s %s %s", p.warn(status), display.Line(f.Key), display.Line(display.Tag(f)), findingTitle(f))
	if f.Scenario != f.Title {
		p.indented("      ", f.Scenario)
	}
	if f.ConfirmedBy != "" {
		p.Printf("      %s confirms it", display.Line(f.ConfirmedBy))
	}
	if f.DisputedBy != "" {
		p.indented("      ", f.DisputedBy+" disputes it: "+f.Dispute)
	}
	if !f.Blocks && f.Severity != record.Nit {
		p.Printf("      %s", p.faint("does not block: only the builder's engine holds it"))
	}
}

// Findings lists standing findings, numbered for a person to pick from.
func (p Printer) Findings(findings []verdict.Standing) {
	for i, finding := range findings {
		p.finding(fmt.Sprintf("%d.", i+1), finding.Finding)
	}
}

// Records writes one entry for each record, with who made it and when.
func (p Printer) Records(records []record.Record) {
	for _, r := range records {
		switch r.Kind {
		case record.KindTest, record.KindCheck:
			p.Printf("  %s", p.runLine(r))
			p.indented("      ", r.Run.Why)
		case record.KindReview:
			p.Printf("  %s", p.reviewLine(r))
			p.indented("      ", r.Review.Summary)
			p.unseen(*r.Review)
			p.usage(r.Review.Usage, r.Review.Took)
		case record.KindFinding:
			p.finding("finding", *r.Finding)
			continue
		case record.KindWaiver:
			p.Printf("  %s", p.waiverLine(r))
		case record.KindBuilt:
			p.Printf("  built  by %s", display.Line(r.Builder))
		}
		origin := r.Time.Format("2006-01-02 15:04 MST") + ", " + display.Line(r.By)
		if r.Signature != "" { // only the decision verifies it
			origin += ", with signature " + record.Short(r.Signature)
		}
		p.Printf("      %s", p.faint(origin))
	}
}
