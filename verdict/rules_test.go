package verdict_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// Rule 4: the tests count exactly when every run that no other saw is a PASS.
func TestAnUnseenFailureBeatsAPass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t)
		w.review(0, w.head(), "codex")
		views := []*verdict.Case{w.open(w.head())}
		var results []record.Result
		seen := 0 // views[i] saw the first i runs
		for range rapid.IntRange(1, 6).Draw(t, "runs") {
			saw := rapid.IntRange(0, len(views)-1).Draw(t, "saw")
			results = append(results, rapid.SampledFrom([]record.Result{record.Pass, record.Fail}).Draw(t, "result"))
			w.test(views[saw], results[len(results)-1])
			views, seen = append(views, w.open(w.head())), max(seen, saw)
		}
		if got, want := w.decide().Mergeable, !slices.Contains(results[seen:], record.Fail); got != want {
			t.Fatalf("mergeable is %v after %v, of which %d were seen", got, results, seen)
		}
	})
}

// Rules 5 and 6: a yes takes an unbroken chain of the other engine's reviews from the tip.
func TestOnlyAChainOfReviewsCovers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t)
		w.test(w.open(w.head()), record.Pass)
		covered := map[int]bool{0: true}
		for n := 1; n <= w.head(); n++ {
			for _, base := range rapid.SliceOfN(rapid.IntRange(0, n-1), 0, 2).Draw(t, "bases") {
				engine := rapid.SampledFrom([]string{"codex", "claude"}).Draw(t, "engine")
				w.review(base, n, engine)
				covered[n] = covered[n] || covered[base] && engine == "codex"
			}
		}
		if got := w.decide(); got.Mergeable != covered[w.head()] {
			t.Fatalf("covered: %v; decided: %+v", covered, got)
		}
	})
}

// Rule 8, and that the order and repeats of lines never matter.
func TestAFindingStandsOnItsContentUntilWaived(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t)
		w.test(w.open(w.head()), record.Pass)
		faulted := map[int]bool{}
		for n := 1; n <= w.head(); n++ {
			for range rapid.IntRange(0, 2).Draw(t, "reviews") {
				titles := rapid.SliceOfN(rapid.SampledFrom([]string{"leak", "race"}), 0, 2).Draw(t, "raised")
				w.review(0, n, "codex", titles...)
				faulted[w.trees[n]] = faulted[w.trees[n]] || len(titles) > 0
			}
		}
		w.review(0, w.head(), "third")
		before := w.decide()
		if before.Mergeable == faulted[w.trees[w.head()]] {
			t.Fatalf("faulted trees: %v; decided: %+v", faulted, before)
		}
		w.shuffle()
		if after := w.decide(); !reflect.DeepEqual(after.Problems, before.Problems) {
			t.Fatalf("the order of lines turned %v into %v", before.Problems, after.Problems)
		}
		for _, finding := range before.Findings {
			if w.decide().Mergeable {
				t.Fatalf("a yes with %s open", finding.Key)
			}
			w.add(w.head(), record.Record{Kind: record.KindWaiver, Result: record.Waived, Waiver: &record.Waiver{Of: finding.Key}})
		}
		if after := w.decide(); !after.Mergeable || len(after.Waivers) != len(before.Findings) {
			t.Fatalf("with everything waived: %+v", after)
		}
	})
}

func TestDamageToOneLineNeverMakesAYes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t)
		w.test(w.open(w.head()), record.Pass)
		w.review(0, w.head(), "codex")
		if rapid.Bool().Draw(t, "by the tests") {
			w.test(w.open(w.head()), record.Fail)
		} else {
			w.review(0, w.head(), "codex", "leak")
		}
		delete(w.lines, w.Commit(commitID(w.head())).Tree)
		lines := w.lines[commitID(w.head())]
		at := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
		lines[at] = lines[at][:rapid.IntRange(len("2027-01-01T00:00:00Z"), len(lines[at])).Draw(t, "kept")]
		if d := w.decide(); d.Mergeable {
			t.Fatalf("a yes from %q", lines)
		}
	})
}

func TestAFailedReadIsNoDecision(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t)
		w.test(w.open(w.head()), record.Pass)
		w.review(0, w.head(), "codex")
		w.err = errors.New("lost object")
		if d, err := verdict.Decide(w, w.question(w.head())); err == nil || d.Mergeable {
			t.Fatalf("%+v, %v", d, err)
		}
	})
}

func TestAWaiverReachesOnlyItsOwnFinding(t *testing.T) {
	finding := rapid.Custom(func(t *rapid.T) record.Finding {
		pick := func(label string, from ...string) string { return rapid.SampledFrom(from).Draw(t, label) }
		return record.Finding{
			Key: pick("key", "", "waived"), Severity: record.Severity(pick("severity", "blocker", "should-fix")), Blocks: true,
			File: pick("file", "a", "b"), Title: pick("title", "leak", "race"), Scenario: pick("scenario", "x", "y"),
			Line: rapid.IntRange(1, 9).Draw(t, "line"), Anchor: pick("anchor", "1", "2"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		old, raised := finding.Draw(t, "waived"), rapid.SliceOfN(finding, 1, 3).Draw(t, "raised")
		old.Key = "waived"
		same := func(f record.Finding) bool {
			return f.File == old.File && f.Title == old.Title && f.Scenario == old.Scenario && f.Severity.Rank() >= old.Severity.Rank()
		}
		want := len(raised)
		if slices.ContainsFunc(raised, same) {
			want--
		}
		memory := verdict.Memory{Findings: []verdict.Standing{{Finding: old, Waiver: &record.Record{}}}}
		if round := verdict.Settle(memory, verdict.Said{Raised: raised}); round.Blocking() != want {
			t.Fatalf("%d block, want %d: %+v", round.Blocking(), want, round)
		}
	})
}

func TestTheBuildersEngineKeepsAFindingOpenByRaisingItAgain(t *testing.T) {
	old := record.Finding{Key: "k", Severity: record.ShouldFix, Blocks: true, File: "f", Title: "leak"}
	again := old
	again.Blocks = false
	round := verdict.Settle(verdict.Memory{Findings: []verdict.Standing{{Finding: old}}}, verdict.Said{Raised: []record.Finding{again}})
	if len(round.Findings) != 1 || round.Blocking() != 1 {
		t.Fatalf("%+v", round)
	}
}
