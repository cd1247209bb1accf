package history_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/history"
)

func TestChangedAnswersAsGitDoes(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	runGit(t, "", "init", "-q")
	// These names sort differently as files and as folders, and each can be either.
	names := []string{"a", "a-", "a.b", "a0"}
	absent := strings.Repeat("1", len(runGit(t, "", "hash-object", "--stdin")[0]))
	entries := []string{"100644 inline %s\ndata 1\nx", "100644 inline %s\ndata 1\ny", "100755 inline %s\ndata 1\nx", "160000 " + absent + " %s"}
	random := rand.New(rand.NewPCG(1, 2))
	var stream strings.Builder
	for n := range 20 {
		fmt.Fprintf(&stream, "commit refs/heads/c%02d\ncommitter T <t@example.com> 1000000000 +0000\ndata 0\n", n)
		for range random.IntN(12) {
			path := names[random.IntN(len(names))]
			for random.IntN(2) == 0 {
				path += "/" + names[random.IntN(len(names))]
			}
			fmt.Fprintf(&stream, "M "+entries[random.IntN(len(entries))]+"\n", path)
		}
	}
	runGit(t, stream.String(), "fast-import", "--quiet")
	repo, err := git.Open(t.Context(), "", git.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	h := history.New(t.Context(), repo, notes.At(repo))
	from := repo.EmptyTree()
	for _, to := range runGit(t, "", "for-each-ref", "--format=%(objectname)") {
		want := runGit(t, "", "diff-tree", "-r", "--name-only", "--no-renames", from, to)
		slices.Sort(want)
		if got := h.Changed(from, to); !slices.Equal(got, want) || len(h.Work(from, to).Files) != len(want) || h.Err() != nil {
			t.Fatalf("got %v, want %v; %v", got, want, h.Err())
		}
		from = to
	}
}
