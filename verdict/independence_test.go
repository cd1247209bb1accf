package verdict_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

func (c *clone) UsualMaker(engine string) string { return engine }

func (w *world) acceptBy(reviewer, builder verdict.Party) {
	review := &record.Review{Engines: []string{reviewer.Engine}, Builders: []string{builder.Engine}}
	if reviewer.Maker != "" {
		review.Makers, review.BuilderMakers = record.Makers{reviewer.Engine: reviewer.Maker}, record.Makers{builder.Engine: builder.Maker}
	}
	w.add(w.head(), record.Record{Kind: record.KindReview, Result: record.Accept, Base: commitID(0), Review: review})
}

// A yes takes a reviewer by another maker, whoever an unknown maker turns out to be.
func TestSomeReviewerIsByAnotherMaker(t *testing.T) {
	known := []string{"anthropic", "openai", "google"}
	anyMaker := rapid.SampledFrom(append([]string{record.UnknownMaker}, known...))
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t)
		w.test(w.open(w.head()), record.Pass)
		builder := verdict.Party{Engine: "writer", Maker: anyMaker.Draw(t, "builder")}
		makers := rapid.SliceOfN(anyMaker, 1, 3).Draw(t, "reviewers")
		for i, maker := range makers {
			w.acceptBy(verdict.Party{Engine: "abc"[i : i+1], Maker: maker}, builder)
		}
		want := true
		for _, truth := range known {
			possible := builder.Maker == truth || builder.Maker == record.UnknownMaker
			if possible && !slices.ContainsFunc(makers, func(maker string) bool { return maker != truth && maker != record.UnknownMaker }) {
				want = false
			}
		}
		if got := w.decide(); got.Mergeable != want {
			t.Fatalf("%v reviewed %v: %+v", makers, builder, got.Problems)
		}
	})
}

func TestMakerOfABuilderWhoIsKnownOnlyLater(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		maker := rapid.SampledFrom([]string{"anthropic", "openai", ""}).Draw(t, "maker")
		w := newWorld(t)
		w.test(w.open(w.head()), record.Pass)
		w.acceptBy(verdict.Party{Engine: "copilot", Maker: maker}, verdict.Party{Engine: record.Human, Maker: record.Human})
		w.add(w.head(), record.Record{Kind: record.KindBuilt, Result: record.Committed, Builder: "claude"})
		// With no maker in the record, as in format 1, only the names count.
		if got := w.decide(); got.Mergeable != (maker != "anthropic") {
			t.Fatalf("copilot on a model by %q: %+v", maker, got.Problems)
		}
	})
}
