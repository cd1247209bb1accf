package summary

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

type rec = record.Record

func test(id string, result record.Result, run record.Run, replaces ...string) rec {
	return rec{ID: id, Kind: record.KindTest, Result: result, Run: &run, Replaces: replaces}
}

func review(id string, result record.Result, details record.Review, replaces ...string) rec {
	return rec{ID: id, Kind: record.KindReview, Result: result, Review: &details, Replaces: replaces}
}

func check(name string, result record.Result) rec {
	return rec{Kind: record.KindCheck, Result: result, Run: &record.Run{Name: name}}
}

func TestOf(t *testing.T) {
	codex, claude := record.Review{Engines: []string{"codex"}}, record.Review{Engines: []string{"claude"}}
	pass, accept := test("p", record.Pass, record.Run{Tests: 3}), review("a", record.Accept, codex)
	late := func(r rec) rec { r.Late = true; return r }
	waiver := rec{ID: "w", Kind: record.KindWaiver, Result: record.Waived, Waiver: &record.Waiver{Of: "policy", Who: "Ann <a@b>", Reason: "new\nrules", Origin: "o"}}
	for want, records := range map[string][]rec{
		"3 tests passed. 1 check passed.\nAccepted by codex.\n": {pass, check("vet", record.Pass), accept},
		"Tests failed. Checks failed: fmt and vet.\n":           {pass, test("f", record.Fail, record.Run{}), check("vet", record.Fail), check("fmt", record.Fail)},
		"Tests passed.\n": {test("f", record.Fail, record.Run{}), test("p", record.Pass, record.Run{}, "f")},
		"Tests failed.\n": {test("f", record.Fail, record.Run{}), test("x", record.Withdrawn, record.Run{}, "f")},
		"Tests failed in web. 5 tests passed on a retry (flaky) in api and the main suite.\n": {
			pass, test("1", record.Pass, record.Run{Name: "api", Tests: 2, Flaky: true}), test("2", record.Fail, record.Run{Name: "web"}),
		},
		"Accepted by claude and codex.\n":                                                             {accept, review("b", record.Accept, claude)},
		"Changes required by claude.\n":                                                               {accept, review("b", record.ChangesRequired, claude)},
		"Not reviewed, since the policy excludes every changed file.\n":                               {review("a", record.Accept, record.Review{NothingReviewed: true})},
		"Run late, after it landed. 3 tests passed.\nRun late, after it landed. Accepted by codex.\n": {late(pass), late(accept)},
		"Finding k (nit): the text has not been shared.\nAnn waived the policy: new rules\n": {
			waiver, {Kind: record.KindFinding, Wordless: true, Finding: &record.Finding{Key: "k", Severity: record.Nit}},
		},
		"Finding k (blocker, upheld by codex) in a.go: bad\nFinding old (answered by Ann): not so\n": {
			{Kind: record.KindFinding, Finding: &record.Finding{Key: "k", Severity: record.Blocker, File: "a.go", Title: "bad"}},
			{ID: "r", Kind: record.KindReply, Reply: &record.Reply{Of: "k"}},
			{Kind: record.KindRuling, Result: record.Upheld, Ruling: &record.Ruling{Of: "k", Engine: "codex"}, Replaces: []string{"r"}},
			{Kind: record.KindReply, By: "Ann <a@b>", Reply: &record.Reply{Of: "old", Reason: "not so"}},
		},
		"": {
			accept, review("x", record.Withdrawn, codex, "a"), {Kind: record.KindBuilt, Result: record.Committed},
			waiver, {Kind: record.KindWaiver, Result: record.Revoked, Waiver: &record.Waiver{}, Replaces: []string{"o"}},
			{Kind: record.KindReview, Result: record.Accept, Review: &claude, Commit: "another"},
		},
	} {
		if got := Of("", record.Note{Records: records}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnyWordsMakeOneSafeLineThatFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.StringOf(rapid.SampledFrom([]rune("aé語 \n\r\x1b\u202e"))).Draw(t, "words")
		words = strings.Repeat(words, rapid.IntRange(1, 20).Draw(t, "times"))
		text := Of("", record.Note{Records: []rec{review("a", record.Accept, record.Review{Engines: []string{words}, Summary: words})}})
		line := strings.TrimSuffix(text, "\n")
		if strings.ContainsFunc(line, display.Unsafe) || utf8.RuneCountInString(line)+strings.Count(line, "語") > 96 {
			t.Fatalf("%q", text)
		}
	})
}
