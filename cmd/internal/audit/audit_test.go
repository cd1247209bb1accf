package audit_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/bench/fixture"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/verdict"
)

func TestALongHistoryCostsNoProcessPerCommit(t *testing.T) {
	const commits = 1200 // several pages
	dir, trace := t.TempDir(), filepath.Join(t.TempDir(), "trace")
	if err := fixture.Generate(t.Context(), dir, fixture.Spec{Commits: commits, Files: 20, Mixed: true}); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_TRACE", trace)
	survey, err := audit.Open(t.Context(), console.Plain(io.Discard, io.Discard), "", []string{"main"})
	if err != nil {
		t.Fatal(err)
	}
	defer survey.Close()

	result, err := survey.Audit()
	if err != nil || !result.OK || result.Commits != commits {
		t.Fatalf("%d commits, %d uncovered, error %v", result.Commits, len(result.Uncovered), err)
	}
	covers := map[verdict.Cover]int{}
	if err := survey.Log(0, func(e audit.Entry) error { covers[e.Cover]++; return nil }); err != nil {
		t.Fatal(err)
	}
	if covers[verdict.Landing] != result.Landings || covers[verdict.ForgeMerge] != len(result.ForgeMerges) ||
		covers[verdict.Covered] == 0 || covers[verdict.ForgeMerge] == 0 || covers[verdict.Uncovered] > 0 {
		t.Errorf("log has %v; audit has %d landings and %d merges", covers, result.Landings, len(result.ForgeMerges))
	}

	started, err := os.ReadFile(trace)
	if n := strings.Count(string(started), "built-in: git"); err != nil || n == 0 || n > 10 {
		t.Errorf("%d git processes, error %v:\n%s", n, err, started)
	}

	var first []string
	if err := survey.Log(3, func(e audit.Entry) error { first = append(first, e.Commit); return nil }); err != nil || len(slices.Compact(first)) != 3 {
		t.Errorf("a log of 3 gave %v, error %v", first, err)
	}
}
