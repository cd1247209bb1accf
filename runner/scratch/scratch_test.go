package scratch_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/git-twoengines/runner/scratch"
)

func TestOnlyAbandonedFoldersAreCleared(t *testing.T) {
	parent := t.TempDir()
	t.Setenv("TMPDIR", parent)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	inUse, remove, err := scratch.Dir()
	must(err)
	defer remove()
	abandoned, young := filepath.Join(parent, "2eng-old"), filepath.Join(parent, "2eng-young")
	must(os.CopyFS(abandoned, os.DirFS(inUse)))
	must(os.Mkdir(young, 0o700))
	for _, dir := range []string{inUse, abandoned} {
		must(os.Chtimes(dir, time.Time{}, time.Now().Add(-time.Hour)))
	}

	removed, removeNext, err := scratch.Dir()
	must(err)
	removeNext()
	for dir, want := range map[string]bool{inUse: true, young: true, abandoned: false, removed: false} {
		if _, err := os.Stat(dir); (err == nil) != want {
			t.Errorf("%s: %v, want it to exist: %t", dir, err, want)
		}
	}
}
