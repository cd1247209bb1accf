package main

import "example.com/git-twoengines/cmd/internal/bench/fixture"

const (
	addOrigin = `git clone -q --bare . "$PWD.git"; git -C "$PWD.git" config gc.auto 0; git remote add origin "$PWD.git"
		git fetch -q; git branch -qu origin/topic; `
	initHooks = "git twoengines init --yes; git twoengines sync; "
	emptyHook = "echo '#!/bin/sh' >.git/hooks/reference-transaction; chmod +x .git/hooks/reference-transaction; "
)

// hooks times git commands that call the reference-transaction hook for every ref they move.
func hooks(l *lab) {
	const (
		onOrigin = ` | git -C "$PWD.git" update-ref --stdin; `
		here     = " | git -c core.hooksPath=/dev/null update-ref --stdin; "
		create   = "seq 500 | sed 's|.*|update refs/heads/b& main|'" + onOrigin
		remove   = "seq 500 | sed 's|.*|delete refs/heads/b&|'" + onOrigin
		forget   = "seq 500 | sed 's|.*|delete refs/remotes/origin/b&|'" + here
		track    = forget + "seq 500 | sed 's|.*|create refs/remotes/origin/b& main|'" + here
		long     = `git switch -qc long main; for i in $(seq 200); do echo $i >long.txt; git add long.txt; git commit -qm $i; done; git tag tip; `
	)
	spec := fixture.Spec{Commits: 10, Files: 200}
	ours, empty := l.repository(spec), l.repository(spec)
	l.shell(ours, addOrigin+long+initHooks)
	l.shell(empty, addOrigin+long+emptyHook)
	for _, row := range []struct{ name, before, command string }{
		{"`git fetch` of 500 branches", create + forget, "git fetch -q"},
		{"`git fetch --prune` of 500 branches", remove + track, "git fetch -q --prune"},
		{"`git pack-refs` of 500 branches", track, "git pack-refs --all"},
		{"`git rebase` of 200 commits", "git reset -q --hard tip", "git rebase -q topic"},
	} {
		l.compare(row.name, work{dir: ours, before: row.before, command: row.command},
			"with an empty hook", work{dir: empty, before: row.before, command: row.command})
	}
	idlePush(l)
}

// idlePush has a remote-tracking branch near the root of a long history, which the remote has since deleted.
func idlePush(l *lab) {
	const (
		grow = `git switch -q --orphan long; git branch -qD topic
			seq 80000 | awk '{ printf "commit refs/heads/topic\ncommitter A <a@example.com> %d +0000\ndata 0\n", 1600000000 + $1 }' |
				git fast-import --quiet
			git switch -q topic; git branch old "$(git commit-tree -m old -p topic~79999 'topic^{tree}')"; `
		stale     = `git branch -qD old; git -C "$PWD.git" branch -qD old; `
		newCommit = "git commit -q --allow-empty -m more; git twoengines test --into topic --command 'echo fine'; git push -q"
	)
	spec := fixture.Spec{Commits: 10, Files: 200}
	ours, plain := l.repository(spec), l.repository(spec)
	l.shell(ours, "export GIT_COMMITTER_DATE='1600000002 +0000'; "+grow+addOrigin+initHooks+stale)
	l.shell(plain, grow+addOrigin+stale)
	l.compare("`git push`, nothing new, 80000 commits and a stale branch", work{dir: ours, before: newCommit, command: "git push"},
		"without `init`", work{dir: plain, before: newCommit, command: "git push"})
}
