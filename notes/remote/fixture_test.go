package remote

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/record"
)

const ann = "Ann <ann@example.com>"

// tester is what testing and rapid have in common.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
	Context() context.Context
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// isolate keeps the user's configuration out, and restores the working folder afterwards.
func isolate(t testing.TB) {
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	config := filepath.Join(t.TempDir(), "config")
	t.Setenv("GIT_CONFIG_GLOBAL", config)
	must(t, os.WriteFile(config, []byte("[user]\nname = Ann\nemail = ann@example.com\n"+
		"[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"), 0o600))
}

func runGit(t tester, dir, input string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", args...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// in opens the repository in dir.
func in(t tester, dir string, do func(*git.Repo)) {
	t.Helper()
	repo, err := git.Open(t.Context(), dir, git.Options{})
	must(t, err)
	defer repo.Close()
	do(repo)
}

func store(t tester, repo *git.Repo, r record.Record) record.Record {
	t.Helper()
	r.By = ann
	sealed, err := record.Seal(r)
	must(t, err)
	var addition notes.Addition
	addition.Add(sealed)
	must(t, notes.Append(t.Context(), repo, ann, "record", addition))
	return sealed
}

func run(commit string, result record.Result, nonce string) record.Record {
	return record.Record{Kind: record.KindTest, Result: result, Run: &record.Run{Command: "true"}, Commit: commit, Nonce: nonce}
}

func origin(t tester, repo *git.Repo) *Remote {
	t.Helper()
	r, err := Open(t.Context(), repo, "origin")
	must(t, err)
	return r
}

func syncOrigin(t tester, repo *git.Repo) Result {
	t.Helper()
	result, err := origin(t, repo).Sync(t.Context(), Options{})
	must(t, err)
	return result
}
