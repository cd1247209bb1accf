package record_test

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"pgregory.net/rapid"

	"example.com/git-twoengines/verdict/record"
)

var (
	commit = strings.Repeat("c", 40)
	tree   = strings.Repeat("7", 40)
	other  = strings.Repeat("0", 40)
)

// everyField has each field of version 1 at least once.
func everyField() []record.Record {
	records := []record.Record{
		{Kind: record.KindTest, Result: record.Pass, Run: &record.Run{
			Tests: 12, Took: 3200 * time.Millisecond, Command: "go test ./...", CountRE: `^ok (\d+)`, MinTests: 1, Isolated: true, Setup: "npm ci",
		}},
		{Kind: record.KindCheck, Result: record.Fail, Base: other, Run: &record.Run{Name: "vet", Exit: 2, Command: "go vet", Why: "timed out"}},
		{Kind: record.KindTest, Result: record.Withdrawn, Run: &record.Run{}, Replaces: []string{"aa", "bb"}},
		{Kind: record.KindReview, Result: record.ChangesRequired, Base: other, Review: &record.Review{
			Engines: []string{"claude", "codex"}, Builders: []string{"claude", "human"}, Summary: "naïve \"sum\"\n", Round: 3, Stalled: 1,
			Took: time.Minute, Sandbox: "workspace-write", Prompt: "mine.md", Unseen: record.Unseen{Binary: []string{"a b.png"}, Excluded: []string{"x.lock"}},
			MoreUnseen: 4, ExcludeRules: []string{"*.lock"}, Fixed: []string{"0badf00d"}, Findings: []string{"cc"}, Report: other,
			Usage: []record.Usage{
				{Engine: "claude", Model: "m", Calls: 2, InputTokens: 10, CachedTokens: 5, OutputTokens: 3, CostUSD: 0.25},
				{Engine: "codex", Calls: 1},
			},
		}},
		{Kind: record.KindFinding, Result: "should-fix", Tree: tree, Finding: &record.Finding{
			Key: "12345678", Severity: record.ShouldFix, Blocks: true, File: "sum.sh", Line: 3, Title: "skips \x1b[1mone", Scenario: "3 4 gives 4",
			Anchor: "abcd", RaisedBy: []string{"codex"}, ConfirmedBy: "claude", DisputedBy: "other", Dispute: "no",
		}},
		{Kind: record.KindWaiver, Result: record.Waived, Tree: tree, Waiver: &record.Waiver{Of: "12345678", Reason: "known", Who: "Bo <b@example.com>", Origin: "dd"}},
		{Kind: record.KindBuilt, Result: record.Committed, Builder: "codex"},
		{Kind: record.KindReview, Result: record.Accept, NotFor: "main", Review: &record.Review{OwnRules: true}},
	}
	for i := range records {
		r := &records[i]
		r.Time, r.By, r.Tip, r.Commit, r.Nonce = time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC), "Ann <a@example.com>", other, commit, "abcdef"
	}
	return records
}

func sameFields(a, b record.Record) bool {
	fields := func(r record.Record) []any {
		return []any{r.Time, r.Kind, r.Result, r.Run, r.Review, r.Finding, r.Waiver, r.Builder, r.By, r.NotFor, r.Replaces, r.Base, r.Tip, r.Tree, r.Commit}
	}
	return reflect.DeepEqual(fields(a), fields(b))
}

func stored(t testing.TB) []string {
	t.Helper()
	text, err := os.ReadFile("testdata/v1.txt")
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(record.Lines(string(text)))
}

// testdata/v1.txt is never regenerated: every later version must read it the same.
func TestVersion1StaysReadable(t *testing.T) {
	lines := stored(t)
	for i, want := range everyField() {
		got, err := record.Parse(lines[i])
		if err != nil || !sameFields(got, want) {
			t.Errorf("line %d reads as %+v, %v", i+1, got, err)
		}
		if sealed, err := record.Seal(want); err != nil || !sameFields(sealed, want) || got.Line() != lines[i] {
			t.Errorf("line %d is stored as %s and again as %s, %v", i+1, sealed.Line(), got.Line(), err)
		}
	}
}

func TestAnyTextStaysOnOnePrintableLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }),
			rapid.SampledFrom([]string{` id=0 v=1`, ` commit=` + other, `" blocks=yes x="`, "\u202e"}))
		want := everyField()[4]
		want.Finding.Title, want.Finding.File, want.By = text.Draw(t, "title"), text.Draw(t, "file"), text.Draw(t, "by")
		got, err := record.Seal(want)
		if err != nil || !sameFields(got, want) {
			t.Fatalf("read back %+v, %v", got.Finding, err)
		}
		if strings.ContainsFunc(got.Line(), func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Fatalf("unprintable: %q", got.Line())
		}
	})
}

func TestAnEditedLineIsUnreadableNotIgnored(t *testing.T) {
	for _, line := range stored(t) {
		commitAt := strings.Index(line, commit)
		for i := range len(line) {
			if i >= commitAt && i < commitAt+len(commit) {
				continue // that makes it another commit's line
			}
			note := record.ParseNote(commit, line[:i]+"#"+line[i+1:])
			if len(note.Records) > 0 || len(note.Unreadable) != 1 {
				t.Fatalf("with byte %d of %q changed: %+v", i, line, note)
			}
		}
	}
}

func TestNote(t *testing.T) {
	lines := stored(t)
	text := "\ufeff" + strings.Join(slices.Concat(lines, lines, []string{"", "a remark"}), " \r\n")
	if note := record.ParseNote(commit, text); len(note.Records) != len(lines) || len(note.Unreadable)+len(note.Copied) > 0 {
		t.Errorf("on its commit: %+v", note)
	}
	if note := record.ParseNote(tree, text); len(note.Records) != 2 {
		t.Errorf("on its tree only the finding and its waiver count: %+v", note.Records)
	}
	if note := record.ParseNote(strings.Repeat("e", 40), text); len(note.Records) > 0 || len(note.Copied) != len(lines) {
		t.Errorf("copied to another commit: %+v", note)
	}
	if _, err := record.Parse("anything at all v=3"); !errors.Is(err, record.ErrNewer) {
		t.Errorf("a newer version gives %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, line := range stored(f) {
		body, _, _ := strings.Cut(line, " id=")
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		// A mutated line would never get past its id, so it is given the right one.
		line := body + " id=" + record.IDOf(body) + " v=2"
		r, err := record.Parse(line)
		if err != nil {
			return
		}
		if r.Line() != line {
			t.Fatalf("%q is stored again as %q", line, r.Line())
		}
		if bare, err := record.Parse(r.WordlessLine()); err != nil || bare.SignedBytes() != r.SignedBytes() {
			t.Fatalf("%q has the wordless form %q: %v", line, r.WordlessLine(), err)
		}
		if again, err := record.Seal(r); err == nil && (again.Kind != r.Kind || again.Result != r.Result || again.Commit != r.Commit) {
			t.Fatalf("%q changes meaning as %q", line, again.Line())
		}
	})
}
