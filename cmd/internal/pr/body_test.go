package pr

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

func waived(reason string) verdict.Decision {
	return verdict.Decision{Mergeable: true, Commit: "c0ffee", Target: "main", Waivers: []record.Record{
		{Result: record.Waived, Waiver: &record.Waiver{Of: "1234abcd", Reason: reason}},
	}}
}

func TestAnUpdateReplacesOnlyTheEvidence(t *testing.T) {
	pieces := rapid.SampledFrom([]string{opening, closing, "\n", "\r\n", "\r", "```", "@someone", " "})
	rapid.Check(t, func(t *rapid.T) {
		reason := strings.Join(rapid.SliceOf(pieces).Draw(t, "reason"), "")
		edited := withEvidence("Why.", waived(reason)) + "A remark."
		if rapid.Bool().Draw(t, "saved by a browser") {
			edited = strings.ReplaceAll(edited, "\n", "\r\n")
		}
		got := strings.ReplaceAll(withEvidence(edited, waived("new")), "\r", "")
		if want := "Why.\n\n" + evidence(waived("new")) + "A remark."; got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}

func TestAStrayMarkerLosesNoText(t *testing.T) {
	body := withEvidence(withEvidence(opening+"\nMy words.", waived("old")), waived("new"))
	if !strings.Contains(body, "My words.") || strings.Contains(body, "old") {
		t.Errorf("got\n%s", body)
	}
}

func TestLongEvidenceIsCutAndSaysSo(t *testing.T) {
	if section := evidence(waived(strings.Repeat("x", 100_000))); len(section) > maxEvidence+500 || !strings.Contains(section, "[cut") {
		t.Errorf("%d bytes: %.200s", len(section), section)
	}
}
