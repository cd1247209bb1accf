package record_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/git-twoengines/verdict/record"
)

func bothForms(t *testing.T, r record.Record, mask func(string) string) (whole, wordless record.Record) {
	t.Helper()
	whole, err := record.SealMasked(r, mask)
	if err != nil {
		t.Fatal(err)
	}
	if wordless, err = record.Parse(whole.WordlessLine()); err != nil {
		t.Fatal(err)
	}
	return whole, wordless
}

func unmasked(word string) string { return word }

func TestWordlessFormHasTheSameIDAndNoWords(t *testing.T) {
	words := []string{"go test", "^ok", "npm ci", "go vet", "timed out", "sum", "mine.md", ".png", ".lock", "skips", "gives", "known", "report="}
	for _, r := range everyField() {
		r.Signature = other
		whole, wordless := bothForms(t, r, unmasked)
		if wordless.ID != whole.ID || wordless.SignedBytes() != whole.SignedBytes() || wordless.Signature != other {
			t.Errorf("these differ:\n%s\n%s", whole.Line(), wordless.Line())
		}
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(wordless.Line(), word) }) {
			t.Errorf("words are left in %s", wordless.Line())
		}
		if wordless.Wordless == (wordless.Line() == whole.Line()) || wordless.Wordless && strings.Contains(wordless.Line(), "nonce=") {
			t.Errorf("Wordless is %v for %s", wordless.Wordless, wordless.Line())
		}
	}
}

func TestEditingEitherFormBreaksIt(t *testing.T) {
	for _, r := range everyField() {
		whole, wordless := bothForms(t, r, unmasked)
		for _, line := range []string{whole.Line(), wordless.Line()} {
			for i := range len(line) {
				if _, err := record.Parse(line[:i] + "#" + line[i+1:]); err == nil {
					t.Fatalf("byte %d of %q may change", i, line)
				}
			}
		}
	}
}

func TestComparedWordsKeepTheirDigests(t *testing.T) {
	records := everyField()
	masked, wordless := bothForms(t, records[0], strings.NewReplacer("test", "[masked]").Replace)
	restated, _ := bothForms(t, wordless, unmasked)
	for _, r := range []record.Record{masked, wordless, restated} {
		if strings.Contains(r.Line(), "go test") || r.Run.CommandID() != record.DigestOf("go test ./...") || r.Run.SetupID() != record.DigestOf("npm ci") {
			t.Errorf("wrong words or digests in %s", r.Line())
		}
	}
	if masked.Run.Command = "other"; masked.Run.CommandID() != record.DigestOf("other") {
		t.Error("a changed command keeps the stored digest")
	}
	if _, review := bothForms(t, records[3], unmasked); review.Review.ExcludeRulesID() != record.DigestOf("*.lock") {
		t.Errorf("wrong digest in %s", review.Line())
	}
	records[4].Finding.File = record.MessageFile
	if _, finding := bothForms(t, records[4], unmasked); finding.Finding.File != record.MessageFile {
		t.Errorf("not about the message: %s", finding.Line())
	}
}

func TestReadersPreferTheWholeForm(t *testing.T) {
	whole, wordless := bothForms(t, everyField()[4], unmasked)
	text := wordless.Line() + "\n" + whole.Line()
	if records := record.ParseNote(commit, text).Records; len(records) != 1 || records[0].Wordless {
		t.Errorf("read as %+v", records)
	}
	if lines := record.Joined(text); !slices.Equal(lines, []string{whole.Line()}) {
		t.Errorf("joined to %q", lines)
	}
	if !record.NewLineSet(whole.Line()).Has(wordless.Line()) || record.NewLineSet(wordless.Line()).Has(whole.Line()) {
		t.Error("only the whole form holds the other")
	}
	wordless.Signature = other
	if len(record.ParseNote(commit, wordless.Line()+"\n"+whole.Line()).Records) != 2 {
		t.Error("an unsigned whole form hides the signed wordless one")
	}
}

func TestFormat1HasNoWordlessForm(t *testing.T) {
	if r, err := record.Parse(stored(t)[4]); err != nil || r.WordlessLine() != "" || r.SignedBytes() != r.Line() {
		t.Errorf("%q, %v", r.WordlessLine(), err)
	}
}
