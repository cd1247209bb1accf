package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"example.com/git-twoengines/cmd/internal/bench/fixture"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/display"
)

// landingSetUp makes accepted branches, each with a work tree and a file of its
// own, then moves main on. Tests and reviews leave a line in .git/tests and .git/calls.
const landingSetUp = `git switch -q main; log=$PWD/.git
	git config twoengines.engine.instant.command "cat >>$log/prompts; echo >>$log/calls; sleep \$(cat $log/pause); echo Verdict: ACCEPT"
	printf '[test]\ncommand = "echo >>%s/tests; sleep $(cat %s/pause); echo ok; test ! -e bad"\n' $log $log >.twoengines.toml
	git commit -qam policy; echo 0 >$log/pause
	for i in $(seq $branches); do
		git worktree add -q -b b$i "$PWD.$i" main
		(cd "$PWD.$i"; seq -f "line %g of branch $i" 200 >b$i.txt; [ $i != $bad ] || touch bad
			git add .; git commit -qm b$i; git twoengines review)
	done
	echo moved >moved.txt; git add .; git commit -qm moved; git switch -q --detach
	echo $pause >$log/pause; : >$log/tests; : >$log/calls; : >$log/prompts`

// The ways to land them all.
const (
	landTogether = `git twoengines land $(seq -f b%g $branches) || test $? = 2`
	landAtOnce   = `for i in $(seq $branches); do git -C "$PWD.$i" twoengines land & done; wait`
	landByHand   = `for i in $(seq $branches); do (cd "$PWD.$i"; git rebase -q main; git twoengines run --merge || test $? = 2); done`
)

// landingCase is some branches, of which one may be bad, and how long a test run or a review takes.
type landingCase struct{ branches, bad, pause int }

// landingCost is what it took to land them.
type landingCost struct {
	took                      time.Duration
	tests, calls, promptBytes int
}

func (c landingCost) String() string {
	return fmt.Sprintf("%.1f s, %s, %s, %d KB",
		c.took.Seconds(), display.Count(c.tests, "test run"), display.Count(c.calls, "call"), c.promptBytes/1000)
}

func (l *lab) landBranches(c landingCase, script string) landingCost {
	dir := l.repository(fixture.Spec{Commits: 10, Files: 200})
	variables := fmt.Sprintf("branches=%d bad=%d pause=%d; ", c.branches, c.bad, c.pause)
	l.shell(dir, variables+landingSetUp)
	took := l.exec(proc.Shell("set -e; "+variables+script, dir, 0))
	l.shell(dir, variables+`test $(git ls-tree main | grep -c 'b[0-9]*.txt') = $((branches - (bad > 0)))`)
	size := func(name string) int {
		data, _ := os.ReadFile(filepath.Join(dir, ".git", name)) // after a failure there is nothing to report
		return len(data)
	}
	return landingCost{took: took, tests: size("tests"), calls: size("calls"), promptBytes: size("prompts")}
}

func landing(l *lab) {
	for _, c := range []landingCase{{branches: 5, pause: 3}, {branches: 20, pause: 3}, {branches: 16, bad: 7}} {
		name := fmt.Sprintf("%d branches, %d s tests and reviews", c.branches, c.pause)
		ways := [][2]string{{"one `land`", landTogether}, {"`land` in each work tree at once", landAtOnce}}
		if c.bad > 0 {
			name, ways = fmt.Sprintf("%d branches, one bad", c.branches), ways[:1]
		}
		byHand := l.landBranches(c, landByHand)
		for _, way := range ways {
			ours := l.landBranches(c, way[1])
			if l.err == nil {
				fmt.Printf("| %s, %s | %s | rebase and `run --merge`, in turn | %s | %.2f |\n",
					way[0], name, ours, byHand, ours.took.Seconds()/byHand.took.Seconds())
			}
		}
	}
}
