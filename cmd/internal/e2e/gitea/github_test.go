//go:build e2e && unix

package gitea

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWorkflowsAreValid(t *testing.T) {
	p := project{T: t, dir: forge.root}
	_, err := p.try("", "actionlint contrib/ci/github-*.yml", "PATH="+filepath.Join(forge.root, ".tools/actionlint/bin"))
	p.must(err)
}

func (p project) wantFailure(err error, text string) {
	p.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		p.Fatalf("want a failure that says %q, got %v", text, err)
	}
}

func TestAnOutsidersAcceptIsNotTheTeams(t *testing.T) {
	p := newProject(t, "", member, outsider)
	const audit = "github-actions.yml"
	p.must(p.github(audit, p.pushEvent(strings.Repeat("0", 40))))
	p.must(p.github(audit, p.propose(member, "members", "git twoengines run").event()))

	request := p.propose(outsider, "theirs", "git twoengines run")
	p.wantFailure(p.github(audit, request.event()), "2 of 2 commits uncovered")
	before := p.tip()
	p.must(p.press(request, "merge"))
	p.wantFailure(p.github(audit, p.pushEvent(before)), "3 of 3 commits uncovered")
	if ok, covers := p.audit(before + "..origin/main"); ok {
		t.Errorf("upstream has %s", covers)
	}

	// Someone on the team gates the next one, as docs/ci.md says.
	request = p.propose(outsider, "again", "")
	p.sh(owner, fmt.Sprintf("git fetch -q origin && git fetch -q origin pull/%d/head && git twoengines run FETCH_HEAD && git twoengines sync", request.Number))
	p.must(p.github(audit, request.event()))
}

// newSignedProject takes only what CI's key signed, which it returns.
func newSignedProject(t *testing.T) (p project, key string) {
	p = newProject(t, `ssh-keygen -q -t ed25519 -N '' -f ../key
		echo "ci@example.com $(cat ../key.pub)" >signers
		printf '[signing]\nsigners = "signers"\n' >>.twoengines.toml`, outsider)
	text, err := os.ReadFile(filepath.Join(p.dir, "key"))
	p.must(err)
	return p, strings.TrimSpace(string(text))
}

func TestGitHubMakesTheEvidence(t *testing.T) {
	p, key := newSignedProject(t)
	const secret = "not-for-the-tests"
	// Both workflows could ask for every secret.
	gate := func(e event, commit string) (state string) {
		e["github.event.workflow_run.head_sha"] = commit
		e["secrets.TWOENGINES_SIGNING_KEY"], e["secrets.ANTHROPIC_API_KEY"], e["secrets.OPENAI_API_KEY"] = key, secret, secret
		t.Log(p.github("github-tests.yml", e), p.github("github-sign.yml", e))
		var status struct{ State string }
		p.api(owner, "GET", p.path("/commits/"+commit+"/status"), nil, &status)
		return status.State
	}
	// The tests note their environment.
	p.sh(owner, fmt.Sprintf(`policy=$(cat .twoengines.toml); echo "${policy/test ! -e/env >>%s/seen; test ! -e}" >.twoengines.toml
		git commit -qam 'Watch the tests' && git push -q`, p.dir))
	before := p.tip()

	// A bot or an outsider, who ran nothing.
	request := p.propose(outsider, "bump", "")
	if state := gate(request.event(), request.head); state != "success" {
		t.Fatalf("the status is %q", state)
	}
	seen := p.sh("", "cat seen")
	if strings.Count(seen, "RUNNER_TEMP=") != 1 || strings.Contains(seen, secret) || strings.Contains(seen, "PRIVATE KEY") || strings.Contains(seen, "SSH_AUTH_SOCK") {
		t.Errorf("the tests must run once, with no key in reach:\n%s", seen)
	}
	for _, flaw := range []string{"echo >broken", "echo refuse-me >refused"} {
		flawed := p.propose(outsider, flaw[len(flaw)-6:], flaw+" && git add -A && git commit -qm Flaw")
		if state := gate(flawed.event(), flawed.head); state != "failure" {
			t.Errorf("after %s the status is %q", flaw, state)
		}
	}

	// A merge queue makes a commit of its own from a branch that is behind, and moves main to that.
	queued := p.propose(outsider, "queued", "")
	p.must(p.press(request, "squash"))
	commit := p.sh(owner, fmt.Sprintf(`git pull -q && git fetch -q origin %s && git merge -q --no-ff -m Queue FETCH_HEAD
		git push -q origin HEAD:refs/heads/gh-readonly-queue/main/pr-1 2>/dev/null && git rev-parse HEAD`, queued.head))
	group := event{"github.event_name": "merge_group", "github.event.merge_group.base_ref": "refs/heads/main", "github.sha": commit}
	p.wantFailure(p.github("github-actions.yml", group), "uncovered")
	if state := gate(group, commit); state != "success" {
		t.Fatalf("the status of the queue's commit is %q", state)
	}
	p.must(p.github("github-actions.yml", group))
	p.sh(owner, "git push -q origin HEAD:main")
	if ok, covers := p.audit(before + "..origin/main"); !ok || covers != "landing covered covered squash" {
		t.Errorf("ok is %v: %s", ok, covers)
	}
}
