package repair_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/repair"
	"example.com/git-twoengines/verdict/record"
)

// clone is a repository with two commits, the first of which has landed.
type clone struct {
	*testing.T
	dir, landed, work string
}

func newClone(t *testing.T) clone {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	c := clone{T: t, dir: t.TempDir()}
	c.git("init")
	c.git("config", "user.name", "Ann")
	c.git("config", "user.email", "ann@example.com")
	c.git("commit", "--allow-empty", "-m", "landed")
	c.git("commit", "--allow-empty", "-m", "work")
	c.landed, c.work = c.git("rev-parse", "HEAD~"), c.git("rev-parse", "HEAD")
	return c
}

func (c clone) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c clone) git(args ...string) string {
	c.Helper()
	out, err := exec.CommandContext(c.Context(), "git", append([]string{"-C", c.dir}, args...)...).Output()
	c.must(err)
	return strings.TrimSpace(string(out))
}

// open starts afresh, since a running git keeps objects that were deleted under it.
func (c clone) open() *git.Repo {
	repo, err := git.Open(c.Context(), c.dir, git.Options{})
	c.must(err)
	c.Cleanup(repo.Close)
	return repo
}

func (c clone) add(r record.Record) {
	sealed, err := record.Seal(r)
	c.must(err)
	var addition notes.Addition
	addition.Add(sealed)
	c.must(notes.Append(c.Context(), c.open(), "Ann <ann@example.com>", "add", addition))
}

func (c clone) test(commit string, result record.Result) {
	c.add(record.Record{Kind: record.KindTest, Result: result, Commit: commit, Run: &record.Run{Command: "test"}})
}

func (c clone) lose(rev string) {
	id := c.git("rev-parse", rev)
	c.must(os.Remove(filepath.Join(c.dir, ".git/objects", id[:2], id[2:])))
}

func noteOn(object string) string { return notes.Ref + ":" + object[:2] + "/" + object[2:] }

func (c clone) repair(offline bool) repair.Result {
	c.Helper()
	landed := func() (string, error) { return c.landed, nil }
	result, err := repair.Run(c.Context(), c.open(), repair.Options{Offline: offline, Landed: landed})
	c.must(err)
	return result
}

// want checks the results in a note, with LOST for a line that refuses the commit.
func (c clone) want(object string, results ...record.Result) {
	c.Helper()
	store, err := notes.Open(c.Context(), c.open())
	c.must(err)
	found, err := store.Read(object)
	c.must(err)
	var got []record.Result
	for _, r := range found[object].Records {
		got = append(got, r.Result)
	}
	for range found[object].Unreadable {
		got = append(got, "LOST")
	}
	if !slices.Equal(got, results) {
		c.Errorf("the note on %.8s has %v, want %v", object, got, results)
	}
}

func TestSoundEvidenceIsLeftAlone(t *testing.T) {
	c := newClone(t)
	c.test(c.work, record.Pass)
	before := c.git("rev-parse", notes.Ref)
	if result := c.repair(true); len(result.Damaged)+len(result.Rebuilt) > 0 || c.git("rev-parse", notes.Ref) != before {
		t.Errorf("got %+v", result)
	}
}

func TestALostFailDoesNotUncoverThePassBeforeIt(t *testing.T) {
	c := newClone(t)
	c.test(c.landed, record.Pass)
	c.test(c.work, record.Pass)
	c.test(c.work, record.Fail)
	c.lose(noteOn(c.work))
	if result := c.repair(true); !slices.Equal(result.Redo, []string{c.work}) {
		t.Errorf("got %+v", result)
	}
	c.want(c.work, record.Pass, "LOST")
	c.want(c.landed, record.Pass)
	if again := c.repair(true); len(again.Damaged) > 0 {
		t.Errorf("a second repair found %+v", again)
	}
}

func TestALostTreeCastsDoubtOnlyOnWhatHasNotLanded(t *testing.T) {
	c := newClone(t)
	c.test(c.landed, record.Pass)
	c.test(c.work, record.Pass)
	c.test(c.work, record.Fail)
	c.lose(notes.Ref + "^{tree}")
	c.repair(true)
	c.want(c.work, record.Pass, "LOST")
	c.want(c.landed, record.Pass)
}

func TestALostOlderStateCostsNothing(t *testing.T) {
	c := newClone(t)
	c.test(c.work, record.Fail)
	older := c.git("rev-parse", noteOn(c.work))
	c.test(c.work, record.Pass)
	c.lose(older)
	if result := c.repair(true); len(result.Redo) > 0 || !slices.Equal(result.Damaged, []string{older}) {
		t.Errorf("got %+v", result)
	}
	c.want(c.work, record.Fail, record.Pass)
}

func TestAFindingComesBackFromItsSecondCopy(t *testing.T) {
	c := newClone(t)
	c.test(c.work, record.Pass) // so that the two notes are not one blob
	tree := c.git("rev-parse", "HEAD^{tree}")
	finding := &record.Finding{Key: "0badf00d", Severity: record.Blocker, Blocks: true, File: "f", Title: "leak"}
	c.add(record.Record{Kind: record.KindFinding, Result: "blocker", Commit: c.work, Tree: tree, Finding: finding})
	c.lose(noteOn(tree))
	c.repair(true)
	c.want(tree, "blocker")
}

func TestWhatARemoteHasIsFetchedAgain(t *testing.T) {
	c := newClone(t)
	c.test(c.work, record.Fail)
	origin := t.TempDir()
	c.git("init", "--bare", origin)
	c.git("remote", "add", "origin", origin)
	c.git("push", "origin", notes.Ref)
	c.lose(noteOn(c.work))
	if result := c.repair(false); result.Refetched != 1 || len(result.Redo)+len(result.Rebuilt) > 0 {
		t.Errorf("got %+v", result)
	}
	c.want(c.work, record.Fail)
}
