//go:build e2e && unix

package gitea

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// project is a repository on the forge, with a clone for each user that pushes to that user's copy.
type project struct {
	*testing.T
	name, dir string
}

// Both stand-ins accept unless the commit says "refuse". The policy's tests fail on a file called broken.
const (
	gitConfig = `[user]
name = Tester
email = tester@example.com
[twoengines]
reviewer = one,two
[twoengines "engine.one"]
command = "if grep -q refuse-me; then printf 'Verdict: CHANGES REQUIRED\\n- blocker, refused:1: wrong\\n'; else echo 'Verdict: ACCEPT'; fi"
[twoengines "engine.two"]
command = "cat >/dev/null; echo 'Verdict: ACCEPT'"
[advice]
detachedHead = false
`
	policy = `[test]
command = "test ! -e broken && echo fine"
[audit]
squash = true
`
)

// newProject runs setup in the first commit's folder, and gives each of forkers a fork.
func newProject(t *testing.T, setup string, forkers ...string) project {
	p := project{T: t, name: t.Name(), dir: t.TempDir()}
	p.api(owner, "POST", "user/repos", map[string]any{"name": p.name}, nil)
	p.api(owner, "PATCH", p.path(""), map[string]any{"allow_fast_forward_only_merge": true}, nil)
	p.api(owner, "PUT", p.path("/collaborators/"+member), map[string]any{"permission": "write"}, nil)
	p.sh("", fmt.Sprintf(`git init -qb main %s && cd %[1]s && git remote add origin %s
		printf %%s '%s' >.twoengines.toml
		%s
		git add -A && git commit -qm Adopt && git push -qu origin main`, owner, p.url(owner), policy, setup))
	for _, user := range forkers {
		p.api(user, "POST", p.path("/forks"), map[string]any{}, nil)
		p.sh("", fmt.Sprintf(`git clone -q %s %s && cd %[2]s && git remote add fork %s && git config remote.pushDefault fork`,
			p.publicURL(), user, p.url(user)))
	}
	return p
}

// in is the project for a subtest.
func (p project) in(t *testing.T) project {
	p.T = t
	return p
}

func (p project) path(rest string) string { return "repos/" + owner + "/" + p.name + rest }
func (p project) publicURL() string       { return forge.url + "/" + owner + "/" + p.name + ".git" }

// url is a user's copy of the project, with that user's token.
func (p project) url(user string) string {
	return strings.Replace(forge.url, "//", "//"+user+":"+forge.tokens[user]+"@", 1) + "/" + user + "/" + p.name + ".git"
}

func (p project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) api(user, method, path string, request map[string]any, reply any) {
	p.Helper()
	p.must(call(p.Context(), user, method, path, request, reply))
}

// try runs a script with nothing of this machine's environment but its PATH, and no agent CLI in reach.
func (p project) try(dir, script string, env ...string) (string, error) {
	home := p.TempDir()
	p.must(os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o600))
	cmd := exec.CommandContext(p.Context(), "bash", "-eo", "pipefail", "-c", script)
	cmd.Dir = filepath.Join(p.dir, dir)
	cmd.Env = append([]string{"HOME=" + home, "PATH=" + forge.bin, "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0"}, env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s\n%w\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out)), err
}

func (p project) sh(dir, script string) string {
	p.Helper()
	out, err := p.try(dir, script)
	p.must(err)
	return out
}

// pull is a pull request of two commits.
type pull struct {
	Number     int
	user, head string
}

// propose makes a branch from today's main that adds two files, runs then on it, and opens its pull request.
func (p project) propose(user, branch, then string) pull {
	p.Helper()
	out := p.sh(user, fmt.Sprintf(`git fetch -q origin && git switch -qc %s origin/main
		for n in 1 2; do echo $n >%[1]s-$n; git add -A; git commit -qm "%[1]s $n"; done
		%s
		git push -q $(git config remote.pushDefault || echo origin) %[1]s
		git twoengines sync $(git config remote.pushDefault || echo origin)
		git rev-parse HEAD`, branch, then))
	request := pull{user: user, head: out[strings.LastIndexByte(out, '\n')+1:]}
	p.must(eventually(func() error {
		return call(p.Context(), user, "POST", p.path("/pulls"), map[string]any{"title": branch, "base": "main", "head": user + ":" + branch}, &request)
	}))
	return request
}

// press waits until Gitea has looked at the pull request, merges it and deletes its branch.
func (p project) press(request pull, button string) (err error) {
	p.must(eventually(func() error {
		err = call(p.Context(), owner, "POST", p.path(fmt.Sprintf("/pulls/%d/merge", request.Number)),
			map[string]any{"Do": button, "delete_branch_after_merge": request.user == owner}, nil)
		if err != nil && strings.Contains(err.Error(), "try again later") {
			return err
		}
		return nil
	}))
	return err
}

func (p project) tip() string {
	p.Helper()
	return strings.Fields(p.sh("", "git ls-remote "+p.publicURL()+" refs/heads/main"))[0]
}

// audit returns, from a fresh clone, whether the range passes and what log says of each commit, newest first.
func (p project) audit(revs string) (ok bool, covers string) {
	p.Helper()
	p.sh("", "rm -rf fresh && git clone -q "+p.publicURL()+" fresh && git -C fresh twoengines sync --fetch-only")
	var entries []struct{ Cover string }
	p.must(json.Unmarshal([]byte(p.sh("fresh", "git twoengines log --json "+revs+" 2>/dev/null")), &entries))
	for _, e := range entries {
		covers += " " + e.Cover
	}
	out, err := p.try("fresh", "git twoengines audit "+revs)
	if err != nil && !strings.Contains(out, "FAILED") {
		p.Fatal(err)
	}
	return err == nil, strings.TrimSpace(covers)
}
