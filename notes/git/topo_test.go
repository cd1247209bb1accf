package git_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"example.com/git-twoengines/notes/git"
)

func TestAListingHasGitsOrderWhateverTheDates(t *testing.T) {
	for name, shape := range map[string]struct{ commits, reach, rootEvery, longBranch int }{
		"short branches":        {commits: 300, reach: 3},
		"tangled":               {commits: 300, reach: 12},
		"several roots":         {commits: 300, reach: 3, rootEvery: 70},
		"a branch open so long": {commits: 2300, reach: 2, longBranch: 2250},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
			run := func(stdin string, args ...string) []string {
				cmd := exec.CommandContext(t.Context(), "git", args...)
				cmd.Stdin = strings.NewReader(stdin)
				out, err := cmd.Output()
				if err != nil {
					t.Fatalf("git %v: %v", args, err)
				}
				return strings.Fields(string(out))
			}
			random := rand.New(rand.NewPCG(uint64(len(name)), 0))
			var stream strings.Builder
			for n := 1; n <= shape.commits; n++ {
				date := 1_000_000_000 + 10*n + random.IntN(200)
				fmt.Fprintf(&stream, "commit refs/heads/main\nmark :%d\ncommitter T <t@example.com> %d +0000\ndata 5\n%05[1]d\n", n, date)
				if n == 1 {
					continue
				}
				first := n - 1 - random.IntN(min(shape.reach, n-1))
				fmt.Fprintf(&stream, "from :%d\n", first)
				if first != n-1 {
					fmt.Fprintf(&stream, "merge :%d\n", n-1)
				}
				if n == shape.longBranch {
					stream.WriteString("merge :5\n")
				}
				if shape.rootEvery > 0 && n%shape.rootEvery == 0 {
					fmt.Fprintf(&stream, "merge :%d\n", 10_000+n)
					root := "commit refs/heads/root%d\nmark :%[1]d\ncommitter T <t@example.com> %d +0000\ndata 0\n"
					whole := fmt.Sprintf(root, 10_000+n, date+random.IntN(99)) + stream.String()
					stream.Reset()
					stream.WriteString(whole)
				}
			}
			run("", "init", "-q")
			run(stream.String(), "fast-import", "--quiet")
			heads := run("", "rev-parse", "main~7", "main")
			repo, err := git.Open(t.Context(), "", git.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer repo.Close()
			listing, err := repo.List(t.Context(), git.Selection{Heads: heads})
			if err != nil {
				t.Fatal(err)
			}
			defer listing.Close()
			var got []string
			for page := 0; len(got) == page*37; page++ {
				commits, err := listing.Next(37)
				if err != nil {
					t.Fatal(err)
				}
				for _, commit := range commits {
					got = append(got, commit.ID)
				}
			}
			want := run("", "rev-list", "--topo-order", "main")
			if len(want) < shape.commits || !slices.Equal(got, want) {
				t.Errorf("listed %d commits, not as git lists its %d", len(got), len(want))
			}
		})
	}
}
