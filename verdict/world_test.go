package verdict_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/work"
)

// world is a straight history in memory: commit 0 has landed, and 1..n are a branch.
type world struct {
	t     *rapid.T
	trees []int
	lines map[string][]string
	err   error
}

func commitID(n int) string { return fmt.Sprintf("c%039d", n) }

func newWorld(t *rapid.T) *world {
	// Few trees, so that commits often return to earlier content.
	trees := rapid.SliceOfN(rapid.IntRange(1, 3), 1, 4).Draw(t, "trees")
	return &world{t: t, trees: append([]int{0}, trees...), lines: map[string][]string{}}
}

func (w *world) head() int { return len(w.trees) - 1 }

func (w *world) question(n int) verdict.Question {
	return verdict.Question{Commit: commitID(n), Tip: commitID(0), Local: commitID(0), Subject: advice.Subject{Target: "main"}}
}

func (w *world) open(n int) *verdict.Case { return verdict.Open(w, w.question(n)) }

func (w *world) decide() verdict.Decision {
	d, err := verdict.Decide(w, w.question(w.head()))
	if err != nil {
		w.t.Fatal(err)
	}
	return d
}

// add stores a record on commit n, by a clock that may be hours off.
func (w *world) add(n int, r record.Record) record.Record {
	r.Time = time.Unix(1_800_000_000+rapid.Int64Range(-9000, 9000).Draw(w.t, "clock"), 0)
	r.Commit, r.Tip, r.Nonce = commitID(n), commitID(0), fmt.Sprint(len(w.lines[commitID(n)]))
	if r.Finding != nil || r.Waiver != nil {
		r.Tree = w.Commit(r.Commit).Tree
	}
	sealed, err := record.Seal(r)
	if err != nil {
		w.t.Fatal(err)
	}
	w.lines[r.Commit] = append(w.lines[r.Commit], sealed.Line())
	if sealed.FollowsTree() {
		w.lines[r.Tree] = append(w.lines[r.Tree], sealed.Line())
	}
	return sealed
}

// test records a run that saw what the case had.
func (w *world) test(saw *verdict.Case, result record.Result) {
	r := record.Record{Kind: record.KindTest, Result: result, Run: &record.Run{Command: "t"}}
	r.Replaces = saw.Runs().Replaced(r)
	w.add(w.head(), r)
}

// review records a review of base..n that raised the given titles, as the gate does.
func (w *world) review(base, n int, engine string, titles ...string) {
	var raised []record.Finding
	for _, title := range titles {
		raised = append(raised, record.Finding{Severity: record.Blocker, Blocks: true, File: "f", Title: title})
	}
	memory := verdict.Remember(w.open(n), verdict.Clues{})
	round := verdict.Settle(memory, verdict.Said{Raised: raised})
	r := record.Record{Kind: record.KindReview, Result: record.Accept, Base: commitID(base)}
	r.Review = &record.Review{Engines: []string{engine}, Builders: []string{"claude"}, Round: round.Number}
	if round.Blocking() > 0 {
		r.Result = record.ChangesRequired
	}
	_ = memory.RecordReview(func(r record.Record) (record.Record, error) { return w.add(n, r), nil }, round, r)
}

func (w *world) index(id string) int {
	for n := range w.trees {
		if commitID(n) == id {
			return n
		}
	}
	return -1
}

func (w *world) Commit(id string) verdict.Commit {
	n := w.index(id)
	return verdict.Commit{ID: id, Tree: fmt.Sprintf("e%039d", w.trees[n]), Parents: []string{commitID(n - 1)}}
}

func (w *world) Range(tip, commit string) verdict.Range {
	r := verdict.Range{Bases: []string{tip}}
	for n := w.index(commit); n > w.index(tip); n-- {
		r.Commits = append(r.Commits, w.Commit(commitID(n)))
	}
	return r
}

func (w *world) IsAncestor(ancestor, descendant string) bool {
	return w.index(ancestor) >= 0 && w.index(ancestor) <= w.index(descendant)
}

func (w *world) Notes(objects ...string) map[string]record.Note {
	notes := map[string]record.Note{}
	for _, object := range objects {
		notes[object] = record.ParseNote(object, strings.Join(w.lines[object], "\n"))
	}
	return notes
}

func (w *world) Changed(string, string) []string          { return []string{"f"} }
func (w *world) Blobs(string, string) map[string]string   { return nil }
func (w *world) Work(string, string) work.Work            { return work.Work{} }
func (w *world) Messages(ids ...string) []verdict.Message { return make([]verdict.Message, len(ids)) }
func (w *world) Policy(string) policy.File                { return policy.File{} }
func (w *world) Signed(string, record.Record, bool) bool  { return false }
func (w *world) Signers(string) string                    { return "" }
func (w *world) Err() error                               { return w.err }

func (w *world) shuffle() {
	for n := range w.trees {
		for _, object := range []string{commitID(n), w.Commit(commitID(n)).Tree} {
			w.lines[object] = rapid.Permutation(slices.Concat(w.lines[object], w.lines[object])).Draw(w.t, "order")
		}
	}
}

func (w *world) UsualMaker(engine string) string {
	return cmp.Or(map[string]string{"claude": "anthropic", "codex": "openai", "copilot": record.UnknownMaker}[engine], engine)
}
