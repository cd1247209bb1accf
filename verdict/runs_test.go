package verdict_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

func TestFailingTestsStandUntilTheSameCommandPassesWithNoFewer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t)
		owed := map[string]int{} // by command, the count that a pass must reach
		for range rapid.IntRange(1, 8).Draw(t, "runs") {
			run := record.Run{
				Command: rapid.SampledFrom([]string{"all", "some"}).Draw(t, "command"),
				Tests:   rapid.IntRange(1, 3).Draw(t, "tests"),
			}
			r := record.Record{Kind: record.KindTest, Result: record.Fail, Run: &run}
			switch rapid.SampledFrom([]string{"pass", "failing tests", "crash"}).Draw(t, "end") {
			case "pass":
				r.Result = record.Pass
				if run.Tests >= owed[run.Command] {
					delete(owed, run.Command)
				}
			case "failing tests":
				run.Failures = true
				owed[run.Command] = max(owed[run.Command], run.Tests)
			}
			r.Replaces = w.open(w.head()).Runs().Replaced(r)
			w.add(w.head(), r)
			w.shuffle()
			pass, problem := w.open(w.head()).Runs().Passed(verdict.Tests())
			if want := r.Result == record.Pass && len(owed) == 0; want != (pass != nil) {
				t.Fatalf("still owed %v, and the problem is %v", owed, problem)
			}
		}
	})
}

// edited is a world whose first commit brings a policy, and whose later ones change its command.
type edited struct{ *world }

func (w edited) Policy(commit string) policy.File {
	if w.index(commit) < 1 {
		return policy.File{}
	}
	return policy.Parse(fmt.Appendf(nil, "test.command = 'make%d'", w.index(commit)))
}

func TestTheFirstPolicyBindsAllButTheFirstReleasesLandings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, firstRelease := range []bool{false, true} {
			w := newWorld(t)
			w.trees = []int{0, 1, 2}
			w.review(0, 2, "codex")
			run := &record.Run{Command: "make2", MinTests: 1}
			pass := w.add(2, record.Record{Kind: record.KindTest, Result: record.Pass, Run: run})
			if firstRelease {
				body, _, _ := strings.Cut(pass.Line(), " id=")
				digest := sha256.Sum256([]byte(body))
				lines := w.lines[commitID(2)]
				lines[len(lines)-1] = fmt.Sprintf("%s id=%x v=1", body, digest[:10])
			}
			q := w.question(2)
			before, _ := verdict.Decide(edited{w}, q)
			q.Tip, q.Local = q.Commit, q.Commit
			after, _ := verdict.Decide(edited{w}, q)
			if !before.Has(verdict.NoTests) || after.Mergeable != firstRelease {
				t.Fatalf("first release %v: before landing %v, after it %v", firstRelease, before.Problems, after.Problems)
			}
		}
	})
}
