//go:build e2e

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// gh speaks plain HTTP to this host alone, so the mock can be its proxy.
const (
	githubHost = "github.localhost"
	projectURL = "http://" + githubHost + "/team/project"
)

// TestPullRequests runs testdata/pr with the real gh, which `make e2e` installs,
// against a mock GitHub that serves the bare repository $WORK/github/team/project.git.
//
// The mock writes what it holds to $WORK/github: pull-N.md, and a line for each
// commit status and each request in statuses and requests. If $WORK/before-merge
// exists, it runs that script just before it acts on a request to merge.
// A script may make the fork $WORK/github/me/project.git. While $WORK/github/read-only
// exists, the user may not write to the project.
func TestPullRequests(t *testing.T) {
	t.Parallel()
	gh, err := filepath.Abs("../../../.tools/gh/bin/gh")
	if _, statErr := os.Stat(gh); err != nil || statErr != nil {
		t.Fatalf("%v; run: make .tools/gh", errors.Join(err, statErr))
	}
	bin := programs(t)
	if err := os.Symlink(gh, filepath.Join(bin, "gh")); err != nil {
		t.Fatal(err)
	}
	p := params("testdata/pr", bin)
	setUpAgents := p.Setup
	p.Setup = func(env *testscript.Env) error {
		if err := setUpAgents(env); err != nil {
			return err
		}
		g := &githubMock{dir: filepath.Join(env.WorkDir, "github"), git: filepath.Join(bin, "git")}
		server := httptest.NewServer(g.routes())
		env.Defer(server.Close)
		env.Vars = append(env.Vars,
			"HTTP_PROXY="+server.URL, "http_proxy="+server.URL, "HTTPS_PROXY="+server.URL, "https_proxy="+server.URL,
			"GH_HOST="+githubHost, "GH_TOKEN=dummy", "GH_NO_UPDATE_NOTIFIER=1", "GH_TELEMETRY=0", "PROJECT="+projectURL+".git",
			"BUILDER=human", "REVIEWER=stand-in", "GIT_CONFIG_COUNT=1",
			"GIT_CONFIG_KEY_0=twoengines.engine.stand-in.command", "GIT_CONFIG_VALUE_0=cat >/dev/null; echo 'Verdict: ACCEPT'")
		g.env = env.Vars
		if err := os.MkdirAll(g.bare(), 0o700); err != nil {
			return err
		}
		_, err := g.run("init", "--bare", "-b", "main")
		return err
	}
	testscript.Run(t, p)
}

type githubMock struct {
	dir, git string
	env      []string

	mu    sync.Mutex
	pulls []*mockPull
}

type mockPull struct {
	Title, Body, Head, Base string

	number      int
	mergeCommit string
}

func (g *githubMock) bare() string { return filepath.Join(g.dir, "team/project.git") }

func (g *githubMock) run(args ...string) (string, error) {
	cmd := exec.Command(g.git, args...) //nolint:noctx // brief and local
	cmd.Dir, cmd.Env = g.bare(), g.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("git %s: %s", args[0], out)
	}
	return strings.TrimSpace(string(out)), nil
}

func (g *githubMock) log(name, format string, args ...any) {
	file, err := os.OpenFile(filepath.Join(g.dir, name), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		panic(err)
	}
	defer file.Close()
	fmt.Fprintf(file, format+"\n", args...)
}

func (g *githubMock) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle(githubHost+"/", &cgi.Handler{Path: g.git, Args: []string{"http-backend"}, Env: []string{
		"GIT_PROJECT_ROOT=" + g.dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=tester", "GIT_CONFIG_NOSYSTEM=1",
	}})
	api := func(method, path string, answer func(*http.Request) (any, error)) {
		mux.HandleFunc(method+" api."+githubHost+path, func(w http.ResponseWriter, r *http.Request) {
			g.mu.Lock()
			defer g.mu.Unlock()
			w.Header().Set("Content-Type", "application/json")
			reply, status := any(map[string]string{"message": "Bad credentials"}), http.StatusUnauthorized
			if r.Header.Get("Authorization") == "token dummy" {
				var err error
				status = http.StatusOK
				if reply, err = answer(r); err != nil {
					reply, status = map[string]string{"message": err.Error()}, http.StatusUnprocessableEntity
				}
			}
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(reply)
		})
	}
	const project = "/repos/team/project"
	api("POST", "/graphql", g.graphQL)
	api("GET", project+"/pulls", g.listPulls)
	api("POST", project+"/pulls", g.savePull)
	api("PATCH", project+"/pulls/{number}", g.savePull)
	api("GET", project+"/pulls/{number}", func(r *http.Request) (any, error) { return g.describe(g.pull(r)) })
	api("POST", project+"/statuses/{commit}", g.setStatus)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.log("requests", "%s %s", r.Method, r.URL)
		mux.ServeHTTP(w, r)
	})
}

func (g *githubMock) pull(r *http.Request) *mockPull {
	number, _ := strconv.Atoi(r.PathValue("number"))
	return g.pulls[number-1]
}

// head brings the pull request's ref up to date with its branch, which may be in a fork.
func (g *githubMock) head(p *mockPull) (string, error) {
	owner, branch, _ := strings.Cut(p.Head, ":")
	ref := fmt.Sprintf("refs/pull/%d/head", p.number)
	if _, err := g.run("fetch", filepath.Join(g.dir, owner, "project.git"), "+refs/heads/"+branch+":"+ref); err != nil {
		return "", err
	}
	return g.run("rev-parse", ref)
}

func (g *githubMock) describe(p *mockPull) (any, error) {
	head, err := g.head(p)
	return map[string]any{
		"number": p.number, "html_url": fmt.Sprintf("%s/pull/%d", projectURL, p.number), "body": p.Body,
		"merged": p.mergeCommit != "", "merge_commit_sha": p.mergeCommit, "head": map[string]string{"sha": head},
	}, err
}

func (g *githubMock) listPulls(r *http.Request) (any, error) {
	for _, p := range g.pulls {
		if p.mergeCommit == "" && p.Head == r.FormValue("head") && p.Base == r.FormValue("base") {
			described, err := g.describe(p)
			return []any{described}, err
		}
	}
	return []any{}, nil
}

func (g *githubMock) savePull(r *http.Request) (any, error) {
	p := &mockPull{number: len(g.pulls) + 1}
	if r.Method == http.MethodPatch {
		p = g.pull(r)
	} else {
		g.pulls = append(g.pulls, p)
	}
	if err := json.NewDecoder(r.Body).Decode(p); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(g.dir, fmt.Sprintf("pull-%d.md", p.number)), []byte("# "+p.Title+"\n"+p.Body), 0o600); err != nil {
		return nil, err
	}
	return g.describe(p)
}

func (g *githubMock) setStatus(r *http.Request) (any, error) {
	var status struct{ State, Context, Description string }
	if err := json.NewDecoder(r.Body).Decode(&status); err != nil {
		return nil, err
	}
	commit, err := g.run("rev-parse", "--verify", r.PathValue("commit")+"^{commit}")
	if err == nil {
		g.log("statuses", "%s %s %s: %s", commit, status.Context, status.State, status.Description)
	}
	return status, err
}

// graphQL answers the operations that `gh repo view` and `gh pr merge` use.
func (g *githubMock) graphQL(r *http.Request) (any, error) {
	var request struct {
		Query     string
		Variables struct {
			Owner, Name string
			Number      int `json:"pr_number"`
			Input       struct{ PullRequestID, MergeMethod, ExpectedHeadOid string }
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		return nil, err
	}
	type object = map[string]any
	switch v := request.Variables; {
	case strings.Contains(request.Query, "RepositoryInfo") && v.Name == "project" && v.Owner != "other":
		repository := object{"url": "http://" + githubHost + "/" + v.Owner + "/project", "viewerPermission": "WRITE"}
		if _, err := os.Stat(filepath.Join(g.dir, "read-only")); err == nil && v.Owner == "team" {
			repository["viewerPermission"] = "READ"
		}
		return object{"data": object{"repository": repository}}, nil
	case strings.Contains(request.Query, "__type"): // which optional features there are: none
		return object{"data": object{}}, nil
	case strings.Contains(request.Query, "PullRequestByNumber"):
		p := g.pulls[v.Number-1]
		return object{"data": object{"repository": object{"pullRequest": object{
			"id": strconv.Itoa(p.number), "number": p.number, "state": "OPEN", "title": p.Title, "mergeStateStatus": "CLEAN",
			"headRefName": p.Head, "baseRefName": p.Base, "headRepositoryOwner": object{"login": "team"},
		}}}}, nil
	case strings.Contains(request.Query, "mergePullRequest"):
		number, _ := strconv.Atoi(v.Input.PullRequestID)
		if err := g.merge(g.pulls[number-1], v.Input.MergeMethod, v.Input.ExpectedHeadOid); err != nil {
			return object{"errors": []object{{"type": "UNPROCESSABLE", "message": err.Error()}}}, nil //nolint:nilerr // GraphQL's errors come with 200
		}
		return object{"data": object{"mergePullRequest": object{"clientMutationId": nil}}}, nil
	}
	return nil, fmt.Errorf("the mock does not know %q", request.Query)
}

// merge checks the head only if one is expected, as GitHub does.
func (g *githubMock) merge(p *mockPull, method, expected string) error {
	work := filepath.Dir(g.dir)
	if _, err := os.Stat(filepath.Join(work, "before-merge")); err == nil {
		script := exec.Command(filepath.Join(filepath.Dir(g.git), "bash"), "-e", "before-merge") //nolint:noctx // brief and local
		script.Dir, script.Env = work, g.env
		if out, err := script.CombinedOutput(); err != nil {
			return fmt.Errorf("before-merge: %s", out)
		}
	}
	head, err := g.head(p)
	if err != nil {
		return err
	}
	if expected != "" && expected != head {
		return errors.New("Head branch was modified. Review and try the merge again.") //nolint:staticcheck // GitHub's words
	}
	tree, err := g.run("merge-tree", "--write-tree", p.Base, head)
	if err != nil {
		return err
	}
	args := []string{"commit-tree", tree, "-m", fmt.Sprintf("Merge pull request #%d", p.number), "-p", p.Base}
	if method == "MERGE" {
		args = append(args, "-p", head)
	}
	if p.mergeCommit, err = g.run(args...); err != nil {
		return err
	}
	_, err = g.run("update-ref", "refs/heads/"+p.Base, p.mergeCommit)
	return err
}
