//go:build e2e && unix

package gitea

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestGitLabAudits(t *testing.T) {
	p := newProject(t, "", outsider)
	request := p.propose(outsider, "theirs", "git twoengines run")
	upstream, fork := forge.url+"/"+owner+"/"+p.name, forge.url+"/"+outsider+"/"+p.name

	// GitLab runs a fork's pipeline in the fork.
	mergeRequest := func(team string) error {
		p.sh("", "rm -rf job && git clone -q "+fork+" job")
		return p.gitlab("gitlab-ci.yml", "twoengines", "job", "TWOENGINES_TEAM="+team,
			"CI_PIPELINE_SOURCE=merge_request_event", "CI_COMMIT_SHA="+request.head, "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main",
			"CI_PROJECT_URL="+fork, "CI_MERGE_REQUEST_PROJECT_URL="+upstream,
			"CI_MERGE_REQUEST_SOURCE_PROJECT_URL="+fork, "CI_MERGE_REQUEST_SOURCE_PROJECT_PATH="+outsider+"/"+p.name)
	}
	p.wantFailure(mergeRequest("someone out"), "2 of 2 commits uncovered")
	p.must(mergeRequest("someone " + outsider))

	// Gitea lacks GitLab's API and its name for a merge request's ref, so those are stood in for.
	before := p.tip()
	p.must(p.press(request, "squash"))
	p.sh(owner, fmt.Sprintf("git fetch -q origin %s && git push -q origin FETCH_HEAD:refs/merge-requests/7/head", request.head))
	mux := http.NewServeMux()
	mux.HandleFunc("/projects/1/repository/commits/"+p.tip()+"/merge_requests", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `[{"iid": 7, "state": "merged", "source_project_id": 2, "target_project_id": 1}]`)
	})
	mux.HandleFunc("/projects/2", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"path_with_namespace": "%s/%s"}`, outsider, p.name)
	})
	api := httptest.NewServer(mux)
	defer api.Close()
	p.checkOut("", false)
	p.must(p.gitlab("gitlab-ci.yml", "twoengines", "project", "TWOENGINES_TEAM="+outsider, "TWOENGINES_TOKEN="+forge.tokens[owner],
		"CI_PIPELINE_SOURCE=push", "CI_COMMIT_SHA="+p.tip(), "CI_COMMIT_BEFORE_SHA="+before, "CI_DEFAULT_BRANCH=main",
		"CI_PROJECT_URL="+upstream, "CI_PROJECT_ID=1", "CI_SERVER_URL="+forge.url, "CI_API_V4_URL="+api.URL))
	if ok, covers := p.audit(before + "..origin/main"); !ok || covers != "squash" {
		t.Errorf("ok is %v: %s", ok, covers)
	}
}

func TestGitLabMakesTheEvidence(t *testing.T) {
	p, key := newSignedProject(t)
	pipeline := func(commit string) error {
		variables := []string{"PROJECT=" + p.publicURL(), "TARGET=main", "COMMIT=" + commit}
		p.sh("", "rm -rf tests sign && mkdir tests sign")
		t.Log(p.gitlab("gitlab-sign.yml", "tests", "tests", variables...))
		p.sh("", "cp tests/results sign")
		return p.gitlab("gitlab-sign.yml", "sign", "sign",
			append(variables, "TWOENGINES_SIGNING_KEY="+key, "TWOENGINES_TOKEN="+forge.tokens[owner])...)
	}
	broken := p.propose(outsider, "bad", "echo >broken && git add -A && git commit -qm Break")
	p.wantFailure(pipeline(broken.head), "the tests failed")

	request, before := p.propose(outsider, "bump", ""), p.tip()
	p.must(pipeline(request.head))
	p.must(p.press(request, "merge"))
	if ok, covers := p.audit(before + "..origin/main"); !ok {
		t.Errorf("got %s", covers)
	}
}
