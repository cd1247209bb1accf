package main

import (
	"fmt"

	"example.com/git-twoengines/cmd/internal/bench/fixture"
)

func firstPage(l *lab) {
	dir := l.repository(fixture.Spec{Commits: 80_000, Files: 200})
	for _, clone := range []struct{ remark, before string }{
		{"", ""},
		{", no commit-graph", "rm .git/objects/info/commit-graph"}, // as in a fresh clone
	} {
		l.shell(dir, clone.before)
		ours, name := work{dir: dir, command: "git twoengines log -n 20"}, "`log -n 20`, 80000 commits"+clone.remark
		l.compare(name, ours, "`git log -n 20`", work{dir: dir, command: "git log -n 20"})
		l.compare(name, ours, "with `--notes`", work{dir: dir, command: "git log -n 20 --notes=twoengines"})
	}
}

// longBranches shows linear time as a ratio of 10 or less.
func longBranches(l *lab) {
	const few, many = 1_000, 10_000
	for _, chained := range []bool{false, true} {
		short := l.repository(fixture.Spec{Commits: 10, Files: 200, Unlanded: few, Chained: chained})
		long := l.repository(fixture.Spec{Commits: 10, Files: 200, Unlanded: many, Chained: chained})
		reviews := "each reviewed whole"
		if chained {
			reviews = "a chain of reviews"
		}
		compare := func(verb, state string) {
			command := "git twoengines " + verb + " start..long"
			l.compare(fmt.Sprintf("`%s`, %d %s commits, %s", verb, many, state, reviews), work{dir: long, command: command},
				fmt.Sprintf("the same with %d", few), work{dir: short, command: command})
		}
		inBoth := func(script string) {
			l.shell(short, script)
			l.shell(long, script)
		}
		inBoth("git tag start main")
		for _, verb := range []string{"log", "audit", "report"} {
			compare(verb, "unlanded")
		}
		inBoth("git branch -f main long")
		compare("log", "landed")
	}
}

// busyBranch takes landings with merges and findings for work that has yet to land.
func busyBranch(l *lab) {
	const few, many = 100, 1_000
	log := func(commits int) work {
		dir := l.repository(fixture.Spec{Commits: commits, Files: 200, Mixed: true})
		l.shell(dir, "git branch start $(git rev-list --max-parents=0 main)")
		return work{dir: dir, command: "git twoengines log --into start start..main"}
	}
	l.compare(fmt.Sprintf("`log`, %d unlanded commits with merges and findings", many), log(many), fmt.Sprintf("the same with %d", few), log(few))
}

// agentEvent prints a script that sends the hook the event in $1, for a shell command.
const agentEvent = `cat <<'END'
printf '{"hook_event_name":"%s","session_id":"s","cwd":"%s","tool_name":"Bash","tool_input":{"command":"git am"}}' "$1" "$PWD" |
	git-twoengines hook --engine claude
END
`

// manyCommits times the agent hook after one command that made them all.
func manyCommits(l *lab) {
	const few, many = 50, 500
	after := func(commits int) work {
		dir := l.repository(fixture.Spec{Commits: 10, Files: 200, Unlanded: commits})
		l.shell(dir, "{ "+agentEvent+"} >.git/event; git format-patch --stdout main..long >.git/patches\n"+
			"git config twoengines.challenger strict; git config twoengines.reviewer instant")
		return work{
			dir:     dir,
			before:  ungate + "git reset -q --hard main; sh .git/event SessionStart; sh .git/event PreToolUse; git am -q .git/patches",
			command: "sh .git/event PostToolUse",
		}
	}
	small, large := after(few), after(many)
	l.compare(fmt.Sprintf("the agent hook after %d commits", many), large, fmt.Sprintf("the same after %d", few), small)
	l.shell(large.dir, "git notes --ref=twoengines show | grep -q ' review ACCEPT'")
}

func manyRefs(l *lab) {
	dir := l.repository(fixture.Spec{Commits: 10, Files: 200})
	l.shell(dir, `git config twoengines.builder claude
		for i in $(seq 4000); do
			printf 'commit refs/heads/other%d\ncommitter A <a@example.com> 1700000000 +0000\ndata <<END\n' $i
			printf 'Other work\n\nCo-Authored-By: Claude <noreply@anthropic.com>\nEND\nfrom refs/heads/main\n'
			printf 'M 100644 inline other%d.txt\ndata <<END\n%d\nEND\n' $i $i
		done | git fast-import --quiet; git pack-refs --all`)
	const review = "env -u BUILDER git twoengines review"
	l.compare("`review` with no `--builder`, 4000 refs", work{dir: dir, before: ungate, command: review},
		"with `--builder`", work{dir: dir, before: ungate, command: review + " --builder claude"})
}
