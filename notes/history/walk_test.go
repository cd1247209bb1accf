package history_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/history"
	"example.com/git-twoengines/verdict"
)

func runGit(t *testing.T, stdin string, args ...string) []string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", args...)
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %v: %v", args, err)
	}
	return strings.Fields(string(out))
}

// tangledRepo has merges, criss-crosses and several roots, over more than one page.
func tangledRepo(t *testing.T, random *rand.Rand) (commits []string) {
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	runGit(t, "", "init", "-q")
	var stream strings.Builder
	for n := 1; n <= 110; n++ {
		fmt.Fprintf(&stream, "commit refs/heads/c%03d\nmark :%[1]d\ncommitter T <t@example.com> %d +0000\ndata 0\n", n, 1_000_000_000+n)
		if n > 1 && random.IntN(30) > 0 {
			first := n - 1 - random.IntN(min(3, n-1))
			fmt.Fprintf(&stream, "from :%d\n", first)
			if second := n - 1 - random.IntN(min(9, n-1)); second != first && random.IntN(2) == 0 {
				fmt.Fprintf(&stream, "merge :%d\n", second)
			}
		}
	}
	runGit(t, stream.String(), "fast-import", "--quiet")
	return runGit(t, "", "for-each-ref", "--format=%(objectname)")
}

func describe(r verdict.Range) string {
	var ids []string
	for _, c := range r.Commits {
		ids = append(ids, c.ID)
	}
	slices.Sort(ids)
	if len(ids) == 0 {
		return "nothing"
	}
	return fmt.Sprint(ids, slices.Sorted(slices.Values(r.Bases)), r.Cut)
}

func TestAWalkAnswersAsGitDoes(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			all := tangledRepo(t, random)
			selection := git.Selection{Heads: all[len(all)-3:]}
			switch seed {
			case 1:
				selection.Not = all[30:31]
			case 2:
				if err := os.WriteFile(".git/shallow", []byte(all[40]+"\n"+all[70]+"\n"), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			repo, err := git.Open(t.Context(), "", git.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer repo.Close()
			walking, plain := history.New(t.Context(), repo, notes.At(repo)), history.New(t.Context(), repo, notes.At(repo))

			var walked []string
			for commit := range walking.Walk(selection) {
				walked = append(walked, commit.ID)
				near := slices.Index(all, commit.ID) + 4 - random.IntN(16)
				for _, other := range []string{all[min(max(near, 0), len(all)-1)], all[random.IntN(len(all))]} {
					if got, want := describe(walking.Range(other, commit.ID)), describe(plain.Range(other, commit.ID)); got != want {
						t.Fatalf("%s..%s is\n%s, want\n%s", other, commit.ID, got, want)
					}
					if got, want := walking.IsAncestor(other, commit.ID), plain.IsAncestor(other, commit.ID); got != want {
						t.Fatalf("IsAncestor(%s, %s) = %t", other, commit.ID, got)
					}
				}
			}
			if walking.Err() != nil || plain.Err() != nil {
				t.Fatal(walking.Err(), plain.Err())
			}
			want := runGit(t, "", slices.Concat([]string{"rev-list", "--topo-order"}, selection.Heads, []string{"--not"}, selection.Not)...)
			if len(want) < 40 || !slices.Equal(walked, want) {
				t.Errorf("walked %d commits, git lists %d", len(walked), len(want))
			}
		})
	}
}
