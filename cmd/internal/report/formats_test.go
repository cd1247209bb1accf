package report_test

import (
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/cmd/internal/stats"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// reportOf has text in every place that a user, a commit or a model fills.
func reportOf(text string) audit.RangeReport {
	names := []string{text}
	waiver := record.Record{Kind: record.KindWaiver, Result: record.Waived, Waiver: &record.Waiver{Of: text, Who: text, Reason: text}}
	note := record.Note{Unreadable: []record.Unreadable{{Why: text}}, Records: []record.Record{
		{Kind: record.KindCheck, Result: record.Fail, By: text, Run: &record.Run{Name: text, Command: text, Why: text}},
		{Kind: record.KindReview, Result: record.ChangesRequired, By: text, Review: &record.Review{
			Engines: names, Builders: names, Summary: text, Sandbox: text, Unseen: record.Unseen{Binary: names, Excluded: names}, Fixed: names,
			Usage: []record.Usage{{Engine: text}},
		}},
		{Kind: record.KindFinding, Finding: &record.Finding{
			Key: text, Severity: record.Blocker, File: text, Line: 1, Title: text, Scenario: "x" + text,
			RaisedBy: names, ConfirmedBy: text, DisputedBy: text, Dispute: text,
		}},
		waiver,
	}}
	entry := audit.Entry{
		Commit: "abc", Subject: text, Cover: verdict.Uncovered, Waivers: []record.Record{waiver},
		Problems: []verdict.Problem{{What: text, Next: advice.Textf("%s", text)}},
	}
	d := audit.RangeReport{Range: text, Target: text, Sessions: []audit.Timeline{{
		ID: text, Builder: text, Events: []audit.Event{{Kind: text, Outcome: text, Commit: text, Subject: text, Note: text, Findings: names}},
	}}}
	d.Stats = stats.Stats{Repository: text, Branch: text, Totals: stats.Totals{Engines: []record.Usage{{Engine: text}}}}
	d.Costs = d.Stats.Engines
	ruling := record.Record{Result: record.Upheld, Ruling: &record.Ruling{Engine: text, Reason: text, ReplyBy: text, Reply: text}}
	reply := record.Record{By: text, Reply: &record.Reply{Reason: text}}
	earlier := verdict.PastRound{Rewritten: true, Round: record.Round{
		ID: "id", Outcome: record.RoundOutcome(text), Engines: names, Usage: []record.Usage{{Engine: text}},
	}}
	ending := verdict.Ending{RoundFinding: record.RoundFinding{
		Key: text, Severity: record.Severity(text), Status: record.FindingStatus(text), Title: text,
	}}
	d.Add(audit.NewCommitReport(entry, note, func(f record.Finding) audit.FindingReport {
		return audit.FindingReport{
			Finding: f, Status: audit.Waived, Waiver: waiver.Waiver, Source: []audit.SourceLine{{Number: 1, Text: text}},
			Reply: &reply, Rulings: []record.Record{ruling},
		}
	}), []verdict.PastRound{earlier}, map[string][]verdict.Ending{"id": {ending}})
	return d
}

func hostileText(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{
		"<script>", "</code>", `"`, "'", "&amp;", "`", "```", "~~~", "\n", "\r", " ", "\t", "\\", "_a_", "[a](b)", "![", "@a", "|", "(", ")", ".",
		"http://a.b", "\x1b[2J", "\u009b", "\u202e", "\xff", "\x00", "word", "{0}",
	})
	return "<" + strings.Join(rapid.SliceOfN(pieces, 1, 8).Draw(t, "pieces"), "")
}

func TestGivenTextStaysTextInHTML(t *testing.T) {
	tags := regexp.MustCompile(`<[^>]*>`)
	page := func(t rapid.TB, text string) string {
		var page strings.Builder
		if err := report.HTML(&page, reportOf(text)); err != nil {
			t.Fatal(err)
		}
		return page.String()
	}
	want := tags.FindAllString(page(t, "plain"), -1)
	rapid.Check(t, func(t *rapid.T) {
		text := hostileText(t)
		got := page(t, text)
		if !slices.Equal(tags.FindAllString(got, -1), want) || display.Block(got) != got {
			t.Fatalf("%q changed the markup or kept a control character", text)
		}
		if !strings.Contains(html.UnescapeString(got), display.Line(text)) {
			t.Fatalf("%q was lost", text)
		}
	})
}

// outsideCode returns what CommonMark reads outside fenced blocks and code spans.
func outsideCode(markdown string) string {
	run := regexp.MustCompile("`+")
	var outside strings.Builder
	fence := ""
	for line := range strings.Lines(markdown) {
		switch trimmed := strings.TrimSpace(line); {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, "`") == "" {
				fence = ""
			}
		case strings.HasPrefix(line, "```"):
			fence = run.FindString(line)
		default:
			open, from := "", 0
			for _, at := range run.FindAllStringIndex(line, -1) {
				if ticks := line[at[0]:at[1]]; open == "" {
					outside.WriteString(line[from:at[0]])
					open, from = ticks, at[0]
				} else if ticks == open {
					open, from = "", at[1]
				}
			}
			outside.WriteString(line[from:])
		}
	}
	return outside.String() + fence
}

func TestGivenTextStaysTextInMarkdown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		if err := report.Markdown(&text, reportOf(hostileText(t))); err != nil {
			t.Fatal(err)
		}
		got := text.String()
		if strings.ContainsAny(outsideCode(got), "<>[]`~_@|\\&/{") || display.Block(got) != got {
			t.Fatalf("markup got through:\n%s", got)
		}
	})
}

func TestGivenTextStaysTextInSARIF(t *testing.T) {
	relative := regexp.MustCompile(`^([\w.~$&+,;=@/-]|%[0-9A-F]{2})+$`)
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		if err := report.SARIF(&text, reportOf(hostileText(t))); err != nil {
			t.Fatal(err)
		}
		var log struct {
			Runs []struct {
				Results []struct {
					Message   struct{ Text string }
					Locations []struct {
						PhysicalLocation struct{ ArtifactLocation struct{ URI string } }
					}
				}
			}
		}
		if err := json.Unmarshal([]byte(text.String()), &log); err != nil {
			t.Fatal(err)
		}
		result := log.Runs[0].Results[0]
		bare := strings.NewReplacer(`\\`, "", `\[`, "", `\]`, "", "{{", "", "}}", "").Replace(result.Message.Text)
		if strings.ContainsAny(bare, "[]{}") || display.Block(bare) != bare {
			t.Fatalf("the message %q has a link, a placeholder or a control character", result.Message.Text)
		}
		if uri := result.Locations[0].PhysicalLocation.ArtifactLocation.URI; !relative.MatchString(uri) {
			t.Fatalf("%q is not a relative path", uri)
		}
	})
}

func TestExcerpt(t *testing.T) {
	file := []byte("\ufeff1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\n8\r\n9")
	for line, want := range map[int]string{-1: "", 0: "", 1: "1234", 5: "2345678", 9: "6789", 10: "", 1 << 30: ""} {
		got := ""
		for _, source := range audit.Excerpt(file, line) {
			got += source.Text
		}
		if got != want {
			t.Errorf("around line %d: %q, want %q", line, got, want)
		}
	}
}
