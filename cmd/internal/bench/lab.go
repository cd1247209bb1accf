package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/bench/fixture"
	"example.com/git-twoengines/runner/proc"
)

// lab runs commands in a scratch HOME. After its first failure it does nothing.
type lab struct {
	ctx               context.Context
	scratch, fixtures string
	err               error
}

// work is a command to time, with a script that prepares each run of it.
type work struct {
	dir     string
	before  string
	command string // split at spaces; no shell
}

func (l *lab) exec(cmd proc.Cmd) time.Duration {
	if l.err != nil {
		return 0
	}
	// A file, so that no copying of ours is timed.
	output, err := os.Create(filepath.Join(l.scratch, "output"))
	if err != nil {
		l.err = err
		return 0
	}
	defer output.Close()
	cmd.Stdout, cmd.Stderr, cmd.Timeout, cmd.Mode = output, output, time.Hour, proc.Brief
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + l.scratch, "GIT_CONFIG_NOSYSTEM=1", "BUILDER=claude", "REVIEWER=instant",
		"GIT_AUTHOR_NAME=Ann", "GIT_AUTHOR_EMAIL=ann@example.com", "GIT_COMMITTER_NAME=Ann", "GIT_COMMITTER_EMAIL=ann@example.com",
	}
	began := time.Now()
	err = proc.Run(l.ctx, cmd)
	took := time.Since(began)
	if err != nil {
		said, _ := os.ReadFile(output.Name())
		l.err = fmt.Errorf("%s %q: %w\n%s", cmd.Name, cmd.Args, err, said[max(0, len(said)-2000):])
	}
	return took
}

func (l *lab) shell(dir, script string) {
	if script != "" {
		l.exec(proc.Shell("set -e; "+script, dir, 0))
	}
}

// generate returns a fixture that nothing may change.
func (l *lab) generate(spec fixture.Spec) string {
	pristine := filepath.Join(l.fixtures, strings.NewReplacer(" ", "-", "{", "", "}", "").Replace(fmt.Sprint("fixture", spec)))
	if _, err := os.Stat(pristine); err != nil && l.err == nil {
		l.err = fixture.Generate(l.ctx, pristine, spec)
	}
	return pristine
}

// repository returns a fresh copy of a fixture, on a gated branch one commit ahead of main.
func (l *lab) repository(spec fixture.Spec) string {
	pristine := l.generate(spec)
	dir, err := os.MkdirTemp(l.scratch, "repo-")
	if l.err == nil {
		l.err = err
	}
	l.exec(proc.Cmd{Name: "cp", Args: []string{"-a", pristine + "/.", dir}})
	// The pause lets git trust the files' times, as it does in a repository in use.
	l.shell(dir, `git config gc.auto 0; git config twoengines.engine.instant.command 'echo Verdict: ACCEPT'
		git switch -qc topic; echo new >new.txt; git add new.txt; git commit -qm new; sleep 1.1; git status; git tag ungated refs/notes/twoengines
		git twoengines run; git tag gated refs/notes/twoengines; git repack -dq; git pack-refs --all; sync`)
	return dir
}

// compare runs both in turn, so that they meet the same machine, and prints their medians.
func (l *lab) compare(name string, ours work, baselineName string, baseline work) {
	const fewest, most, budget = 5, 101, 3 * time.Second
	var times [2][]time.Duration
	began := time.Now()
	for round := 0; l.err == nil && round <= most && (round <= fewest || time.Since(began) < budget); round++ {
		for i, w := range []work{ours, baseline} {
			l.shell(w.dir, w.before)
			words := strings.Fields(w.command)
			cmd := proc.Cmd{Name: words[0], Args: words[1:], Dir: w.dir}
			if took := l.exec(cmd); round > 0 { // the first round warms the caches
				times[i] = append(times[i], took)
			}
		}
	}
	if l.err != nil {
		return
	}
	median := func(times []time.Duration) float64 {
		return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
	}
	a, b := median(times[0]), median(times[1])
	fmt.Printf("| %s | %.1f ms | %s | %.1f ms | %.2f |\n", name, a, baselineName, b, a/b)
}
