package main

import (
	"fmt"

	"example.com/git-twoengines/cmd/internal/bench/fixture"
)

const (
	status = "git status --porcelain -uall"
	// These put the branch's evidence back as it was before and after its run.
	ungate = "git update-ref refs/notes/twoengines ungated; "
	regate = "git update-ref refs/notes/twoengines gated; "
)

func (l *lab) againstStatus(name string, w work) {
	l.compare(name, w, "`git status`", work{dir: w.dir, command: status})
}

func files(l *lab) {
	for _, n := range []int{200, 5_000, 100_000} {
		dir := l.repository(fixture.Spec{Commits: 10, Files: n})
		l.againstStatus(fmt.Sprintf("`version`, for start-up alone, %d files", n), work{dir: dir, command: "git twoengines version"})
		l.againstStatus(fmt.Sprintf("`check`, %d files", n), work{dir: dir, command: "git twoengines check"})
		l.againstStatus(fmt.Sprintf("`test`, %d files", n), work{dir: dir, before: ungate, command: "git twoengines test"})
		l.againstStatus(fmt.Sprintf("`test` again, %d files", n), work{dir: dir, before: regate, command: "git twoengines test"})
	}
}

func manyNotes(l *lab) {
	few, many := l.repository(fixture.Spec{Commits: 10, Files: 200}), l.repository(fixture.Spec{Commits: 100_000, Files: 200})
	for _, w := range []struct{ verb, before string }{{"check", ""}, {"test", ungate}} {
		command := "git twoengines " + w.verb
		l.compare("`"+w.verb+"`, 100000 noted commits", work{dir: many, before: w.before, command: command},
			"the same with 10", work{dir: few, before: w.before, command: command})
	}
}

func history(l *lab) {
	for _, spec := range []fixture.Spec{{Commits: 1_000}, {Commits: 10_000}, {Commits: 10_000, Mixed: true}, {Commits: 100_000}} {
		spec.Files = 200
		dir, size := l.generate(spec), fmt.Sprintf("%d commits", spec.Commits)
		if spec.Mixed {
			size += " with merges and rounds"
		}
		for _, verb := range []string{"log", "audit"} {
			l.compare("`"+verb+"`, "+size, work{dir: dir, command: "git twoengines " + verb + " main"},
				"`git log --notes`", work{dir: dir, command: "git log --notes=twoengines main"})
		}
	}
}

func signatures(l *lab) {
	const audit = "git twoengines audit main"
	signed, unsigned := l.generate(fixture.Spec{Commits: 1_000, Files: 200, Signed: true}), l.generate(fixture.Spec{Commits: 1_000, Files: 200})
	l.compare("`audit`, 1000 signed landings", work{dir: signed, command: audit}, "the same, unsigned", work{dir: unsigned, command: audit})
}

func sharing(l *lab) {
	const (
		newRecord = "git twoengines test; "
		newCommit = "echo more >>new.txt; git commit -qam more; git twoengines run; "
	)
	for _, n := range []int{10_000, 100_000} {
		// The baseline is a twin that pushes the whole notes ref, private evidence and all.
		ours, plain := l.repository(fixture.Spec{Commits: n, Files: 200}), l.repository(fixture.Spec{Commits: n, Files: 200})
		for _, dir := range []string{ours, plain} {
			l.shell(dir, `git clone -q --mirror . "$PWD.git"; git -C "$PWD.git" config gc.auto 0; git remote add origin "$PWD.git"
				git fetch -q; git branch -qu origin/topic
				echo 'git fetch -q origin +refs/notes/twoengines:refs/theirs && git push -q origin refs/notes/twoengines $1' >.git/by-hand`)
		}
		l.shell(ours, "git twoengines init --yes")
		size := fmt.Sprintf(", %d noted commits", n)
		l.compare("`sync` of a new record"+size, work{dir: ours, before: newRecord, command: "git twoengines sync"},
			"fetch and push of the ref", work{dir: plain, before: newRecord, command: "sh .git/by-hand"})
		l.compare("`git push` of a gated commit"+size, work{dir: ours, before: newCommit, command: "git push"},
			"the same, with the branch", work{dir: plain, before: newCommit, command: "sh .git/by-hand topic"})
		for _, verb := range []string{"push", "fetch"} {
			l.compare("`git "+verb+"`, nothing new"+size, work{dir: ours, command: "git " + verb},
				"without `init`", work{dir: plain, command: "git " + verb})
		}
	}
}

func commands(l *lab) {
	for _, n := range []int{1_000, 10_000} {
		dir := l.repository(fixture.Spec{Commits: n, Files: n})
		l.shell(dir, "git tag landed main")
		for _, w := range []struct{ args, remark, before string }{
			{"status", "", ""},
			{"show", "", ""},
			{"run", " with nothing to do", ""},
			{"run", "", ungate},
			{"review", "", ungate},
			{"test --isolated", "", ungate},
			{"waive review --reason outage", "", ungate},
			{"report main~100..main", "", regate},
			{"merge", "", "git branch -f main landed"},
		} {
			l.againstStatus(fmt.Sprintf("`%s`%s, %d files and commits", w.args, w.remark, n),
				work{dir: dir, before: w.before, command: "git twoengines " + w.args})
		}
	}
}

func longRuns(l *lab) {
	dir := l.repository(fixture.Spec{Commits: 10, Files: 200})
	l.shell(dir, `seq 1000000 | sed 's|.*|tests/test_many.py::test_case[&] PASSED [ 50%]|' >.git/log
		echo '==== 1000000 passed in 12.34s ====' >>.git/log; echo 'cat .git/log | grep -c PASSED' >.git/count
		git switch -q main; printf '[test]\ncommand = "cat .git/log"\n' >.twoengines.toml; git commit -qam loud; git rebase -q main topic`)
	l.compare("`test` that prints 1000000 lines", work{dir: dir, before: ungate, command: "git twoengines test"},
		"`cat` into `grep -c`", work{dir: dir, command: "sh .git/count"})

	l.shell(dir, `git config twoengines.engine.instant.command 'sleep 3; echo Verdict: ACCEPT'
		git switch -q main; printf '[test]\ncommand = "sleep 3; echo ok"\n' >.twoengines.toml; git commit -qam slow; git rebase -q main topic`)
	l.compare("`run`, 3 s tests and a 3 s reviewer", work{dir: dir, before: ungate, command: "git twoengines run"},
		"`run --serial`", work{dir: dir, before: ungate, command: "git twoengines run --serial"})
}
