package pipeline_test

import (
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/reviewing"
)

// newRepo has the targets main and release, and the branches topic and backport ahead of them.
func newRepo(t *testing.T) (dir string, shell func(script string)) {
	t.Helper()
	dir, home := t.TempDir(), t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	shell = func(script string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "bash", "-ec", script)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s\n%s%v", script, out, err)
		}
	}
	shell(`git init -q -b main; git config user.name Ann; git config user.email ann@example.com
		git config twoengines.engine.fake.command 'cat >/dev/null; echo Verdict: ACCEPT'
		add() { git switch -qC $1 ${2-}; echo $1 >$1; git add .; git commit -qm $1; }
		add main; add release main; add topic main; add backport release`)
	return dir, shell
}

func open(t *testing.T, request gate.Request) *gate.Gate {
	t.Helper()
	g, err := gate.Open(t.Context(), console.Plain(io.Discard, io.Discard), request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return g
}

func options() pipeline.Options {
	return pipeline.Options{
		Test:   pipeline.TestOptions{Command: "echo fine"},
		Review: reviewing.Options{Builder: "human", Reviewer: "fake"},
	}
}

func TestTwoTargetsAreGatedAtOnceInOneProcess(t *testing.T) {
	dir, shell := newRepo(t)
	opts := options()
	opts.Merge = true
	var runs sync.WaitGroup
	for branch, target := range map[string]string{"topic": "main", "backport": "release"} {
		g := open(t, gate.Request{Dir: dir, Rev: branch, Into: target})
		runs.Go(func() {
			run, err := pipeline.Run(t.Context(), g, opts)
			if err != nil || !run.Decision.Mergeable || run.Decision.Target != target {
				t.Errorf("%s into %s: %v, %+v", branch, target, err, run.Decision)
			}
		})
	}
	runs.Wait()
	shell(`test "$(git rev-parse main release)" = "$(git rev-parse topic backport)"`)
}

func TestABranchThatMovesAfterTheCheckIsNotMerged(t *testing.T) {
	dir, shell := newRepo(t)
	g := open(t, gate.Request{Dir: dir, Rev: "topic"})
	run, err := pipeline.Run(t.Context(), g, options())
	if err != nil || !run.Decision.Mergeable {
		t.Fatalf("%v, %+v", err, run.Decision)
	}
	shell(`git tag before main; git switch -q topic; git commit -qm later --allow-empty`)
	merge, err := g.FastForward(t.Context(), run.Decision)
	if err != nil || merge.Merged || !strings.Contains(fmt.Sprint(merge.Decision.Problems), "during the check") {
		t.Errorf("%v, %+v", err, merge)
	}
	shell(`test $(git rev-parse main) = $(git rev-parse before)`)
}
