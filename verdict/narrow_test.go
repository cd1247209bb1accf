package verdict_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// auditAgrees holds an audit of a straight line of commits against a fresh decision on each.
func auditAgrees(t *rapid.T, h verdict.History, today verdict.Question, commits []verdict.Commit) {
	audit := verdict.NewAudit(h, today)
	vouched := map[string]string{}
	for _, commit := range commits {
		got, err := audit.Judge(commit)
		if err != nil {
			t.Fatal(err)
		}
		q := today
		if commit.ID != q.Commit {
			q.Commit, q.Rev = commit.ID, record.Short(commit.ID)
		}
		want, _ := verdict.Decide(h, q)
		if got.Own != nil && !reflect.DeepEqual(*got.Own, want) || got.Own == nil && want.Mergeable {
			t.Fatalf("on %s the audit decides\n%+v\nand check\n%+v", commit.ID, got.Own, want)
		}
		for _, covered := range want.Covers {
			if want.Mergeable {
				vouched[covered.ID] = commit.ID
			}
		}
		by := ""
		if got.By != nil {
			by = got.By.Commit
		}
		if by != vouched[commit.ID] {
			t.Fatalf("%q vouches for %s, want %q", by, commit.ID, vouched[commit.ID])
		}
	}
}

// longWorld is a world in which commits have policies, signers and trailers.
type longWorld struct {
	*world
	policies []policy.File
	signers  []string
	trailers [][]string
	troubles []string // the few kinds that this world has, so that they meet often
	raised   []string // the keys of all findings
}

func (w *longWorld) has(trouble string) bool {
	return slices.Contains(w.troubles, trouble) && rapid.IntRange(0, 2).Draw(w.t, trouble) == 0
}

func newLongWorld(t *rapid.T) *longWorld {
	w := &longWorld{world: &world{t: t, lines: map[string][]string{}}}
	w.troubles = slices.Concat(rapid.SliceOfN(rapid.SampledFrom([][]string{
		{"new policy", "policy waiver"}, {"new signers"}, {"finding", "waiver"}, {"finding", "revert"},
		{"trailer", "built"}, {"untested", "unreviewed", "review waiver"}, {"damage"}, {"other tip"},
	}), 1, 2).Draw(t, "troubles")...)
	file, signers := policy.File{}, ""
	for n := range rapid.IntRange(4, 10).Draw(t, "commits") {
		if w.has("new policy") {
			file = policy.Parse([]byte(rapid.SampledFrom([]string{
				"", "[test]\ncommand = 't'", "[test]\ncommand = 'other'", "[review]\ndual = true", "[review]\nengines = ['codex']",
			}).Draw(t, "policy")))
		}
		if w.has("new signers") {
			signers = rapid.SampledFrom([]string{"", "ann ssh-ed25519 key"}).Draw(t, "signers")
		}
		tree, trailer := n, []string(nil)
		if w.has("revert") {
			tree = rapid.IntRange(0, n).Draw(t, "tree")
		}
		if w.has("trailer") {
			trailer = []string{"codex"}
		}
		w.trees, w.trailers = append(w.trees, tree), append(w.trailers, trailer)
		w.policies, w.signers = append(w.policies, file), append(w.signers, signers)
	}
	return w
}

func (w *longWorld) Policy(commit string) policy.File { return w.policies[max(0, w.index(commit))] }
func (w *longWorld) Signers(commit string) string     { return w.signers[max(0, w.index(commit))] }

// Signed takes the key of the newest commit's records for the only listed one.
func (w *longWorld) Signed(_ string, r record.Record, _ bool) bool {
	return w.index(r.Commit) == w.head()
}

func (w *longWorld) Messages(ids ...string) (messages []verdict.Message) {
	for _, id := range ids {
		messages = append(messages, verdict.Message{Engines: w.trailers[w.index(id)]})
	}
	return messages
}

// addEvidence mostly gates commit n, so that yeses are common.
func (w *longWorld) addEvidence(t *rapid.T, n int) {
	if !w.has("untested") {
		w.add(n, record.Record{Kind: record.KindTest, Result: record.Pass, Run: &record.Run{Command: "t"}})
	}
	base := rapid.SampledFrom([]int{n - 1, n - 1, n - 1, 0, n / 2}).Draw(t, "base")
	var titles []string
	if w.has("finding") {
		titles = []string{fmt.Sprint("leak ", n)}
	}
	if w.has("other tip") {
		review, _ := record.Seal(record.Record{
			Kind: record.KindReview, Result: record.Accept, Review: &record.Review{Engines: []string{"codex"}},
			Commit: commitID(n), Base: commitID(n - 1), Tip: commitID(rapid.IntRange(0, w.head()).Draw(t, "tip")),
		})
		w.lines[commitID(n)] = append(w.lines[commitID(n)], review.Line())
	} else if !w.has("unreviewed") {
		w.review(base, n, rapid.SampledFrom([]string{"codex", "codex", "third"}).Draw(t, "engine"), titles...)
	}
	if w.has("built") {
		w.add(n, record.Record{Kind: record.KindBuilt, Result: record.Committed, Builder: "third"})
	}
	for _, f := range w.open(n).Findings() {
		w.raised = append(w.raised, f.Key)
	}
	waive := func(of string) {
		w.add(n, record.Record{Kind: record.KindWaiver, Result: record.Waived, Base: commitID(0), Waiver: &record.Waiver{Of: of}})
	}
	if len(w.raised) > 0 && w.has("waiver") {
		waive(rapid.SampledFrom(w.raised).Draw(t, "key"))
	}
	for _, of := range []string{record.WaivePolicy, record.WaiveReview} {
		if w.has(of + " waiver") {
			waive(of)
		}
	}
	if w.has("damage") {
		w.lines[commitID(n)] = append(w.lines[commitID(n)], "2027-01-01T00:00:00Z test v=99")
	}
}

func TestAnAuditDecidesEachCommitAsCheckDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newLongWorld(t)
		for n := 1; n <= w.head(); n++ {
			w.addEvidence(t, n)
		}
		today := w.question(w.head())
		commits := w.Range(today.Tip, today.Commit).Commits
		auditAgrees(t, w, today, commits)
		today.Tip, today.Local = today.Commit, today.Commit
		auditAgrees(t, w, today, commits)
	})
}

// countingWorld counts the objects that it is asked about.
type countingWorld struct {
	*world
	asked int
}

func (w *countingWorld) Notes(objects ...string) map[string]record.Note {
	w.asked += len(objects)
	return w.world.Notes(objects...)
}

func (w *countingWorld) Messages(ids ...string) []verdict.Message {
	w.asked += len(ids)
	return w.world.Messages(ids...)
}

func (w *countingWorld) Policy(commit string) policy.File {
	w.asked++
	return w.world.Policy(commit)
}

func TestAnAuditOfABranchAsksLinearlyOften(t *testing.T) {
	asked := func(commits int, chained, landed bool) int {
		w := &countingWorld{world: &world{trees: []int{0}, lines: map[string][]string{}}}
		for n := 1; n <= commits; n++ {
			w.trees = append(w.trees, n)
			review := record.Record{Kind: record.KindReview, Result: record.Accept, Base: commitID(0)}
			review.Review = &record.Review{Engines: []string{"codex"}, Builders: []string{"claude"}}
			if chained {
				review.Base = commitID(n - 1)
			}
			for _, r := range []record.Record{review, {Kind: record.KindTest, Result: record.Pass, Run: &record.Run{Command: "t"}}} {
				r.Commit, r.Tip = commitID(n), commitID(0)
				sealed, _ := record.Seal(r)
				w.lines[r.Commit] = append(w.lines[r.Commit], sealed.Line())
			}
		}
		today := w.question(commits)
		if landed {
			today.Tip, today.Local = today.Commit, today.Commit
		}
		audit := verdict.NewAudit(w, today)
		for _, commit := range slices.Clone(w.Range(commitID(0), today.Commit).Commits) {
			if j, err := audit.Judge(commit); err != nil || j.Cover != verdict.Landing {
				t.Fatalf("%s is %s: %v, %v", commit.ID, j.Cover, j.Problems, err)
			}
		}
		return w.asked
	}
	for _, chained := range []bool{false, true} {
		for _, landed := range []bool{false, true} {
			few, many := asked(10, chained, landed), asked(100, chained, landed)
			if many > 12*few {
				t.Errorf("chained %t, landed %t: %d questions for 10 commits, %d for 100", chained, landed, few, many)
			}
		}
	}
}
