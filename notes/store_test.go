package notes_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	gogit "github.com/go-git/go-git/v5"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
)

const ann = "Ann <ann@example.com>"

func runGit(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=Ann", "-c", "user.email=ann@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// newRepo makes the one kind of repository that go-git can open too.
func newRepo(t *testing.T) *git.Repo {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	t.Setenv("GIT_DEFAULT_REF_FORMAT", "files")
	runGit(t, "init", "-q", "--object-format=sha1")
	runGit(t, "commit", "-q", "--allow-empty", "-m", "one")
	repo, err := git.Open(t.Context(), "", git.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(repo.Close)
	return repo
}

func appendLine(t *testing.T, repo *git.Repo, line string) {
	t.Helper()
	var addition notes.Addition
	addition.AddLine(repo.Head.Commit, line)
	if err := notes.Append(t.Context(), repo, ann, "add", addition); err != nil {
		t.Fatal(err)
	}
}

func TestAnyFanoutIsReadAndAppendedInPlace(t *testing.T) {
	for depth := range 5 {
		t.Run(fmt.Sprint(depth), func(t *testing.T) {
			repo := newRepo(t)
			path := repo.Head.Commit
			for level := range depth {
				path = path[:3*level+2] + "/" + path[3*level+2:]
			}
			if depth%2 == 1 {
				path = strings.ToUpper(path)
			}
			if err := repo.CommitFiles(t.Context(), git.CommitRequest{
				Ref: notes.Ref, Committer: ann, Files: []git.File{{Path: path, Data: []byte("old")}},
			}); err != nil {
				t.Fatal(err)
			}
			appendLine(t, repo, "new")
			appendLine(t, repo, "new")

			if got := runGit(t, "notes", "--ref", notes.Ref, "show"); got != "old\nnew" {
				t.Errorf("git reads %q", got)
			}
			if got := runGit(t, "rev-list", "--count", notes.Ref); got != "2" {
				t.Errorf("%s notes commits: a repeat was written", got)
			}
			if got := readWithGoGit(t, path); got != "old\nnew\n" {
				t.Errorf("go-git reads %q", got)
			}
		})
	}
}

func readWithGoGit(t *testing.T, path string) string {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	repo, err := gogit.PlainOpen(".")
	must(err)
	ref, err := repo.Reference(notes.Ref, true)
	must(err)
	commit, err := repo.CommitObject(ref.Hash())
	must(err)
	file, err := commit.File(path)
	must(err)
	text, err := file.Contents()
	must(err)
	return text
}

func TestAWriteFromAStaleTipIsRefused(t *testing.T) {
	repo := newRepo(t)
	appendLine(t, repo, "first")
	stale := runGit(t, "rev-parse", notes.Ref)
	appendLine(t, repo, "second")
	for _, parent := range []string{stale, ""} {
		if err := repo.CommitFiles(t.Context(), git.CommitRequest{Ref: notes.Ref, Parent: parent, Committer: ann}); err == nil {
			t.Errorf("a write on top of %q went through", parent)
		}
	}
	if got := runGit(t, "notes", "--ref", notes.Ref, "show"); got != "first\nsecond" {
		t.Errorf("git reads %q", got)
	}
}

func TestAnAttachmentSurvivesPruneAndGC(t *testing.T) {
	repo := newRepo(t)
	var addition notes.Addition
	id := addition.Attach(repo, []byte("b\n\na\na\n"))
	if err := notes.Append(t.Context(), repo, ann, "attach", addition); err != nil {
		t.Fatal(err)
	}
	runGit(t, "notes", "--ref", notes.Ref, "prune")
	runGit(t, "gc", "-q", "--prune=now")
	store, err := notes.Open(t.Context(), repo)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := store.Attachment(id); err != nil || string(got) != "b\n\na\na\n" {
		t.Errorf("got %q, %v", got, err)
	}
}
