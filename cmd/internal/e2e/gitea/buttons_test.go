//go:build e2e && unix

package gitea

import (
	"strings"
	"testing"
)

// buttons is the table in docs/auditing.md: what log says afterwards of a branch of two commits.
var buttons = []struct{ name, upToDate, behind string }{
	{"fast-forward-only", "landing covered", ""}, // Gitea refuses it when behind
	{"merge", "forge-merge landing covered", "uncovered landing covered"},
	{"squash", "squash", "uncovered"},
	{"rebase", "landing covered", "uncovered uncovered"},
	{"rebase-merge", "forge-merge landing covered", "uncovered uncovered uncovered"},
}

func TestButtonsOnABranch(t *testing.T) { pressEachButton(newProject(t, ""), owner) }
func TestButtonsOnAFork(t *testing.T)   { pressEachButton(newProject(t, "", member), member) }

func pressEachButton(p project, user string) {
	for _, button := range buttons {
		p.Run(button.name+"/up-to-date", func(t *testing.T) { press(p.in(t), user, button.name, false, button.upToDate) })
		p.Run(button.name+"/behind", func(t *testing.T) { press(p.in(t), user, button.name, true, button.behind) })
	}
	p.Run("late", func(t *testing.T) {
		p := p.in(t)
		p.sh(owner, "git fetch -q && git twoengines sync && git twoengines run --late && git twoengines sync")
		if ok, covers := p.audit(""); !ok || strings.Count(covers, "late") != 7 {
			t.Errorf("after run --late, ok is %v: %s", ok, covers)
		}
	})
}

func press(p project, user, button string, behind bool, want string) {
	branch := button + map[bool]string{true: "-behind"}[behind]
	request := p.propose(user, branch, "git twoengines run")
	if behind {
		p.sh(owner, "git fetch -q && git switch -q --detach origin/main && echo 1 >before-"+branch+` && git add -A && git commit -qm Meanwhile
			git twoengines run && git push -q origin HEAD:main && git twoengines sync`)
	}
	before := p.tip()
	err := p.press(request, button)
	if want == "" {
		if err == nil || p.tip() != before {
			p.Fatal("Gitea took it")
		}
		return
	}
	p.must(err)
	if user != owner { // the job on the push is what brings a fork's evidence upstream
		if err := p.github("github-actions.yml", p.pushEvent(before)); (err == nil) == behind {
			p.Errorf("the job gave: %v", err)
		}
	}
	if ok, covers := p.audit(before + "..origin/main"); ok == behind || covers != want {
		p.Errorf("ok is %v with %q, want %q", ok, covers, want)
	}
}
