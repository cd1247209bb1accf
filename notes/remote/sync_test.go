package remote

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/history"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// Clones with clocks hours apart run tests, sync and lose the remote's notes in
// any order. In the end each decides as a model of who saw what says it must.
func TestAnyOrderOfSyncsGivesTheSameDecision(t *testing.T) {
	isolate(t)
	if checks := flag.Lookup("rapid.checks").Value; checks.String() == "100" {
		must(t, checks.Set("12")) // each case runs real git
	}
	seed := t.TempDir()
	runGit(t, seed, "", "init", "-q")
	runGit(t, seed, "", "commit", "-q", "--allow-empty", "-m", "base")
	runGit(t, seed, "", "commit", "-q", "--allow-empty", "-m", "work")
	question := verdict.Question{Commit: runGit(t, seed, "", "rev-parse", "HEAD"), Tip: runGit(t, seed, "", "rev-parse", "HEAD~")}
	top := t.TempDir()

	rapid.Check(t, func(t *rapid.T) {
		dir, err := os.MkdirTemp(top, "")
		must(t, err)
		runGit(t, dir, "", "clone", "-q", "--bare", seed, "origin.git")
		clones := []string{"a", "b", "c"}
		knows := map[string]map[string]bool{"origin": {}}
		for _, name := range clones {
			runGit(t, dir, "", "clone", "-q", "origin.git", name)
			knows[name] = map[string]bool{}
		}
		open := func(repo *git.Repo) *verdict.Case {
			evidence, err := notes.Open(t.Context(), repo)
			must(t, err)
			return verdict.Open(history.New(t.Context(), repo, evidence), question)
		}
		sync := func(name string) {
			in(t, filepath.Join(dir, name), func(repo *git.Repo) { syncOrigin(t, repo) })
			maps.Copy(knows[name], knows["origin"])
			maps.Copy(knows["origin"], knows[name])
		}
		written, unanswered := 0, map[string]bool{}
		for step := range rapid.IntRange(3, 10).Draw(t, "steps") {
			name := rapid.SampledFrom(clones).Draw(t, "clone")
			switch action := rapid.SampledFrom([]string{"PASS", "FAIL", "sync", "sync", "delete"}).Draw(t, "action"); action {
			case "sync":
				sync(name)
			case "delete":
				runGit(t, dir, "", "-C", "origin.git", "update-ref", "-d", notes.Ref)
				clear(knows["origin"])
			default:
				in(t, filepath.Join(dir, name), func(repo *git.Repo) {
					r := run(question.Commit, record.Result(action), strconv.Itoa(step))
					r.Tip, r.Time = question.Tip, time.Unix(1_700_000_000+3600*rapid.Int64Range(-12, 12).Draw(t, "hour"), 0)
					r.Replaces = open(repo).Runs().Replaced(r)
					r = store(t, repo, r)
					maps.DeleteFunc(unanswered, func(id string, _ bool) bool { return knows[name][id] })
					if written, knows[name][r.ID] = written+1, true; r.Result == record.Fail {
						unanswered[r.ID] = true
					}
				})
			}
		}
		for range 2 {
			for _, name := range rapid.Permutation(clones).Draw(t, "order") {
				sync(name)
			}
		}
		var shown []string
		for _, name := range clones {
			in(t, filepath.Join(dir, name), func(repo *git.Repo) {
				local, err := notes.At(repo, runGit(t, repo.CommonDir, "", "for-each-ref", "--format=%(objectname)", notes.Ref)).Read(question.Commit)
				must(t, err)
				if got := len(local[question.Commit].Records); got != written {
					t.Fatalf("%s has %d of %d records", name, got, written)
				}
				pass, problem := open(repo).Runs().Passed(verdict.Tests())
				if want := written > 0 && len(unanswered) == 0; (pass != nil) != want {
					t.Fatalf("%s: passed = %t with %d failures that no later run saw", name, pass != nil, len(unanswered))
				}
				if pass != nil {
					shown = append(shown, pass.ID)
				} else {
					shown = append(shown, problem.What)
				}
			})
		}
		if len(slices.Compact(shown)) != 1 {
			t.Fatalf("the clones differ: %q", shown)
		}
	})
}

// newClone returns a clone whose origin has one commit for each of the times, oldest first.
func newClone(t testing.TB, times []int64) (dir string, commits []string) {
	isolate(t)
	top := t.TempDir()
	runGit(t, top, "", "init", "-q", "--bare", "origin.git")
	var stream strings.Builder
	for _, at := range times {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter %s %d +0000\ndata 0\n", ann, at)
	}
	runGit(t, filepath.Join(top, "origin.git"), stream.String(), "fast-import", "--quiet")
	runGit(t, top, "", "clone", "-q", "origin.git", "clone")
	dir = filepath.Join(top, "clone")
	return dir, strings.Fields(runGit(t, dir, "", "rev-list", "--reverse", "--topo-order", "HEAD"))
}

func TestACommitFromAFastClockIsKnownToBePublished(t *testing.T) {
	times := []int64{1_700_080_000, 1_700_090_000}
	for i := range int64(20) {
		times = append(times, 1_700_000_100+i)
	}
	dir, commits := newClone(t, times)
	in(t, dir, func(repo *git.Repo) {
		store(t, repo, run(commits[1], record.Fail, "x"))
		if result := syncOrigin(t, repo); result.Sent != 1 {
			t.Errorf("sent %d records, want 1", result.Sent)
		}
	})
}

func TestUnsharedCountsUntilASync(t *testing.T) {
	dir, commits := newClone(t, []int64{1, 2})
	in(t, dir, func(repo *git.Repo) {
		store(t, repo, run(commits[0], record.Pass, "elsewhere"))
		store(t, repo, run(commits[1], record.Fail, "x"))
		store(t, repo, run(commits[1], record.Pass, "y"))
		for _, want := range []int{2, 0} {
			if got, err := origin(t, repo).Unshared(t.Context(), commits[1]); got != want || err != nil {
				t.Errorf("Unshared = %d, %v; want %d", got, err, want)
			}
			syncOrigin(t, repo)
		}
	})
}

func TestADamagedMarkCostsOnlyTime(t *testing.T) {
	dir, commits := newClone(t, []int64{1})
	in(t, dir, func(repo *git.Repo) {
		gone := strings.Repeat("1", repo.IDLength())
		for i, text := range []string{"", "{", `{"local":"` + gone + `"}`} {
			store(t, repo, run(commits[0], record.Pass, strconv.Itoa(i)))
			marks, _ := filepath.Glob(state.Path(repo.CommonDir, "sync", "*"))
			for _, path := range marks {
				must(t, os.WriteFile(path, []byte(text), 0o600))
			}
			if result := syncOrigin(t, repo); result.Sent != 1 || i > 0 && len(marks) == 0 {
				t.Errorf("with %d marks of %q: sent %d records, want 1", len(marks), text, result.Sent)
			}
		}
	})
}
