//go:build e2e && unix

package gitea

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// readTemplate decodes the last document of a file in contrib/ci.
func readTemplate(file string, into any) error {
	text, err := os.ReadFile(filepath.Join(forge.root, "contrib/ci", file))
	if err != nil {
		return err
	}
	var last yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		if err := decoder.Decode(&last); errors.Is(err, io.EOF) {
			return last.Decode(into)
		} else if err != nil {
			return err
		}
	}
}

type workflow struct {
	Env  map[string]string
	Jobs map[string]struct {
		Env   map[string]string
		Steps []step
	}
}

type step struct {
	Name, Uses, Run, If string
	Env, With           map[string]string
}

// install builds the program with the template's own step, and links beside it all else that scripts may run.
func install(ctx context.Context, dir string) error {
	var w workflow
	if err := readTemplate("github-actions.yml", &w); err != nil {
		return err
	}
	script := `type -P bash cat chmod cp curl env git grep jq mkdir mv rm sh ssh-add ssh-agent ssh-keygen true |
		while read -r program; do ln -s "$program" "$RUNNER_TEMP/bin"; done`
	for _, s := range w.Jobs["twoengines"].Steps {
		if s.Name == "Install git twoengines" {
			script = s.Run + script
		}
	}
	cmd := exec.CommandContext(ctx, "bash", "-eo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = forge.root, append(os.Environ(), "RUNNER_TEMP="+dir, "GITHUB_PATH="+os.DevNull)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("install: %w\n%s", err, out)
	}
	forge.bin = filepath.Join(dir, "bin")
	return nil
}

// event holds the values of a workflow's expressions. What it lacks is empty, as on GitHub.
type event map[string]string

func (p project) pushEvent(before string) event {
	return event{"github.event_name": "push", "github.ref_name": "main", "github.sha": p.tip(), "github.event.before": before}
}

func (r pull) event() event {
	return event{
		"github.event_name": "pull_request", "github.base_ref": "main",
		"github.event.pull_request.number": fmt.Sprint(r.Number), "github.event.pull_request.head.sha": r.head,
	}
}

// expand knows ${{ a || b }}, which is all that the templates' values use.
func (e event) expand(text string) string {
	return regexp.MustCompile(`\$\{\{.*?\}\}`).ReplaceAllStringFunc(text, func(expression string) string {
		for name := range strings.SplitSeq(strings.Trim(expression, "${}"), "||") {
			if value := e[strings.TrimSpace(name)]; value != "" {
				return value
			}
		}
		return ""
	})
}

// github runs a workflow's script steps, and stands in for its checkout and artifact actions.
// It returns the first failure.
func (p project) github(file string, e event) (failure error) {
	p.Helper()
	var w workflow
	p.must(readTemplate(file, &w))
	temp, shelf := p.TempDir(), filepath.Join(p.dir, "artifact")
	e = maps.Clone(e)
	e["github.token"], e["runner.temp"] = forge.tokens[owner], temp
	added := filepath.Join(temp, "env")
	p.must(os.WriteFile(added, nil, 0o600))
	for _, job := range w.Jobs {
		for _, s := range job.Steps {
			if failure != nil && s.If == "" || strings.HasPrefix(s.Name, "Install") {
				continue
			}
			text, err := os.ReadFile(added)
			p.must(err)
			env := append(strings.Fields(string(text)), "RUNNER_TEMP="+temp, "GITHUB_ENV="+added, "GITHUB_RUN_ID=1",
				"GITHUB_EVENT_NAME="+e["github.event_name"], "GITHUB_REPOSITORY="+owner+"/"+p.name,
				"GITHUB_SERVER_URL="+forge.url, "GITHUB_API_URL="+forge.url+"/api/v1")
			for _, variables := range []map[string]string{w.Env, job.Env, s.Env} {
				for name, value := range variables {
					env = append(env, name+"="+e.expand(value))
				}
			}
			switch path := e.expand(s.With["path"]); {
			case strings.HasPrefix(s.Uses, "actions/checkout") && path == "project":
				p.checkOut(e.expand(s.With["ref"]), s.With["persist-credentials"] != "false")
			case strings.HasPrefix(s.Uses, "actions/upload-artifact"):
				p.sh("", "cp "+path+" "+shelf)
			case strings.HasPrefix(s.Uses, "actions/download-artifact"):
				p.sh("", "mkdir "+path+" && mv "+shelf+" "+path+"/results")
			case s.Run != "":
				out, err := p.try("project", s.Run, env...)
				p.Logf("%s:\n%s", s.Name, out)
				if failure == nil {
					failure = err
				}
			}
		}
	}
	return failure
}

func (p project) checkOut(commit string, withToken bool) {
	p.Helper()
	url := p.publicURL()
	if withToken {
		url = p.url(owner)
	}
	p.sh("", "rm -rf project && git clone -q "+url+" project")
	if commit != "" {
		p.sh("project", "git fetch -q origin "+commit+" && git checkout -q "+commit)
	}
}

// gitlab runs a job's script in one shell, as a runner does, without the lines that install programs.
func (p project) gitlab(file, job, dir string, variables ...string) error {
	p.Helper()
	var jobs map[string]yaml.Node
	p.must(readTemplate(file, &jobs))
	var found struct{ Script []string }
	node := jobs[job]
	p.must(node.Decode(&found))
	var script string
	for _, line := range found.Script {
		if !strings.HasPrefix(line, "npm install") {
			script += line + "\n"
		}
	}
	out, err := p.try(dir, script, variables...)
	p.Logf("%s:\n%s", job, out)
	return err
}
