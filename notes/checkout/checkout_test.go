package checkout

import (
	"os/exec"
	"strings"
	"testing"

	"example.com/git-twoengines/notes/git"
)

func TestACommitMadeInACheckoutReachesTheRepository(t *testing.T) {
	home, root := t.TempDir(), t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	run := func(dir string, args ...string) string {
		t.Helper()
		out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	run(root, "init", "-q")
	run(root, "config", "user.name", "Ann")
	run(root, "config", "user.email", "ann@example.com")
	run(root, "commit", "--allow-empty", "-m", "base")
	repo, err := git.Open(t.Context(), root, git.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()

	c, err := Open(t.Context(), repo, repo.Head.Commit)
	if err != nil {
		t.Fatal(err)
	}
	run(c.Dir, "commit", "--allow-empty", "-m", "first")
	first := run(c.Dir, "rev-parse", "HEAD")
	run(c.Dir, "commit", "--allow-empty", "-m", "second")
	if err := c.CopyToRepository(t.Context(), first); err != nil {
		t.Fatal(err)
	}
	c.Release()
	if c, err = Open(t.Context(), repo, first); err != nil {
		t.Fatal(err)
	}
	defer c.Release()
	for _, dir := range []string{root, c.Dir} {
		if got := run(dir, "log", "--format=%an %s", first); got != "Ann first\nAnn base" {
			t.Errorf("in %s the history is %q", dir, got)
		}
	}
	if got, err := repo.ResolveCommit(first); got != first {
		t.Errorf("the open repository does not see the commit: %v", err)
	}
}
