package record_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"example.com/git-twoengines/verdict/record"
)

func TestRepliesRulingsAndRoundsKeepTheirWordsApart(t *testing.T) {
	at := time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC)
	for _, want := range []record.Record{
		{Kind: record.KindReply, Result: record.Replied, Reply: &record.Reply{Of: "k", Reason: "WORDS"}},
		{Kind: record.KindRuling, Result: record.Upheld, Ruling: &record.Ruling{
			Of: "k", Engine: "codex", Reason: "WORDS", ReplyBy: "Ann", Reply: "WORDS", Work: "w", Files: "f",
		}},
		{Kind: record.KindRound, Result: record.Earlier, Round: &record.Round{
			ID: "i", Commit: other, Base: other, Time: at, Number: 2, Outcome: record.RoundRefused, Took: time.Second,
			Engines: []string{"codex"}, Builders: []string{"claude"}, Usage: []record.Usage{{Engine: "codex", Calls: 2}},
			Previous: []string{"p@" + other}, Files: "f", Findings: []record.RoundFinding{
				{Key: "a", Status: record.FindingFixed}, {Key: "b", Severity: record.Nit, Status: record.FindingAdvisory, Title: "WORDS"},
			},
		}},
	} {
		want.Time, want.Commit, want.Nonce = at, commit, "n"
		got, err := record.Seal(want)
		if err != nil || !reflect.DeepEqual([]any{got.Reply, got.Ruling, got.Round}, []any{want.Reply, want.Ruling, want.Round}) {
			t.Fatalf("%s: %v", got.Line(), err)
		}
		wordless, err := record.Parse(got.WordlessLine())
		if err != nil || wordless.ID != got.ID || strings.Contains(got.WordlessLine(), "WORDS") {
			t.Errorf("%s: %v", got.WordlessLine(), err)
		}
	}
}

func TestALinkIsFiledUnderItsKeysAndNotOnItsCommit(t *testing.T) {
	const key = "0123456789abcdef"
	link := record.Record{Kind: record.KindLink, Result: record.ToRounds, Commit: commit, Link: &record.Link{Keys: []string{key}}}
	sealed, err := record.Seal(link)
	if want := []string{record.LinksOf(commit), key + strings.Repeat("0", 24)}; err != nil || !reflect.DeepEqual(sealed.Places(), want) {
		t.Errorf("%v, %v", sealed.Places(), err)
	}
	link.Link.Keys[0] = "../elsewhere0000"
	if _, err := record.Seal(link); err == nil {
		t.Error("a key that is no digest was accepted")
	}
}
