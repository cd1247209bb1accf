package demo

import "fmt"

// scene is one step of the story: what happens off stage, then what is typed.
type scene struct {
	title    string
	offStage string
	typed    []command
}

// command is a line of shell and the exit status it must end with.
type command struct {
	line   string
	status int
	judged bool // a reviewer decides the status
}

// setUp makes the repository. The user's ignore and attribute files apply even
// with no configuration, so they are switched off by name.
const setUp = `git init -q --template= -b main
git config user.name Demo
git config user.email demo@example.com
git config core.excludesFile ''
git config core.attributesFile ''
git config maintenance.auto false
git config twoengines.builder "$DEMO_BUILDER"
cp ../files/policy.toml .twoengines.toml
git add .
git commit -qm 'Say how the project is tested'
(git twoengines init --yes >/dev/null 2>&1)
git config "twoengines.engine.$DEMO_BUILDER.fix-command" "$(printf 'cp %q leap.sh' "${PWD%/*}/files/leap-fixed.sh")"
git switch -qc leap-years`

const useStandIn = `git config twoengines.reviewer "$DEMO_REVIEWER"
git config "twoengines.engine.$DEMO_REVIEWER.command" "$(printf 'bash %q' "${PWD%/*}/files/stand-in.sh")"`

func story(builder, reviewer string) []scene {
	return []scene{
		{
			title:    fmt.Sprintf("The builder, %s, commits a function with a bug. Nothing vouches for it yet", builder),
			offStage: "cp ../files/leap-bug.sh leap.sh; cp ../files/test.sh .; git add .; git commit -qm 'Add is_leap'",
			typed:    []command{{line: "cat leap.sh"}, {line: "git twoengines check", status: 1}},
		},
		{
			title: "The tests miss the bug, but a pass alone does not merge",
			typed: []command{{line: "git twoengines test"}, {line: "git twoengines merge --ff-only", status: 1}},
		},
		{
			title: fmt.Sprintf("The other engine, %s, reviews the commit", reviewer),
			typed: []command{{line: "git twoengines review", status: 2, judged: true}, {line: "git twoengines merge --ff-only", status: 1}},
		},
		{
			title:    "The builder fixes it in a new commit, and the tests pass there",
			offStage: "cp ../files/leap-fixed.sh leap.sh",
			typed:    []command{{line: "git commit -qam 'Skip three centuries in four'"}, {line: "git twoengines test"}},
		},
		{
			title: "An amend makes another commit. The pass stays with the old one",
			typed: []command{
				{line: `printf 'expect %s\n' '1900 common' '2000 leap' >>test.sh`},
				{line: "git commit -qa --amend --no-edit"},
				{line: "git twoengines check", status: 1},
			},
		},
		{
			title: "One command supplies what is missing, and the commit merges",
			typed: []command{{line: "git twoengines run", judged: true}, {line: "git twoengines merge --ff-only"}},
		},
		{
			title: "Two more branches started from the old main. land rebases both, and tests them in one run",
			offStage: `for page in usage credits; do
				git switch -qc $page main~2; echo "# $page" >$page.md; git add .; git commit -qm "Add the $page page"
			done`,
			typed: []command{{line: "git twoengines land usage credits", judged: true}},
		},
		{
			title: "A later change breaks a test. fix has the builder mend it, and lands the result",
			offStage: `git switch -qc far-years main; sed 's/400/4000/' ../files/leap-fixed.sh >leap.sh; echo 'expect 2400 leap' >>test.sh
				git commit -qam 'Try a year far ahead'`,
			typed: []command{{line: "git twoengines fix --land", judged: true}},
		},
		{
			title: "The evidence is in git notes",
			typed: []command{{line: "git log --notes --oneline main"}},
		},
	}
}
