package pr

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/hint"
)

const (
	// statusContext is the name by which branch protection requires our status.
	statusContext = "twoengines"
	ghTimeout     = 2 * time.Minute
)

// github is one repository, reached through gh.
type github struct {
	Host  string `json:"host"`
	Owner string `json:"owner"`
	Name  string `json:"name"`

	readOnly bool // the user may not push to it
}

type pullRequest struct {
	Number      int    `json:"number"`
	URL         string `json:"html_url"`
	Body        string `json:"body"`
	Merged      bool   `json:"merged"`
	MergeCommit string `json:"merge_commit_sha"`
	Head        struct {
		Commit string `json:"sha"`
	} `json:"head"`
}

type pullEdit struct {
	Title string `json:"title,omitempty"`
	Body  string `json:"body"`
	Head  string `json:"head,omitempty"`
	Base  string `json:"base,omitempty"`
	// HeadRepo tells a fork from its parent where one organisation owns both.
	HeadRepo string `json:"head_repo,omitempty"`
}

// find returns the open pull request from head, which is <owner>:<branch>, to target, or the zero one.
func (g github) find(ctx context.Context, head, target string) (pullRequest, error) {
	var open []pullRequest
	query := url.Values{"state": {"open"}, "head": {head}, "base": {target}}
	if err := g.api(ctx, "GET", "pulls?"+query.Encode(), nil, &open); err != nil || len(open) == 0 {
		return pullRequest{}, err
	}
	return open[0], nil
}

func (g github) get(ctx context.Context, number int) (pull pullRequest, err error) {
	err = g.api(ctx, "GET", "pulls/"+strconv.Itoa(number), nil, &pull)
	return pull, err
}

// save edits a pull request, or opens one if number is zero.
func (g github) save(ctx context.Context, number int, edit pullEdit) (pull pullRequest, err error) {
	method, path := "POST", "pulls"
	if number != 0 {
		method, path = "PATCH", "pulls/"+strconv.Itoa(number)
	}
	err = g.api(ctx, method, path, edit, &pull)
	return pull, err
}

func (g github) setStatus(ctx context.Context, commit, state, description, link string) error {
	return g.api(ctx, "POST", "statuses/"+commit, map[string]string{
		"state": state, "context": statusContext, "description": description, "target_url": link,
	}, nil)
}

func (g github) merge(ctx context.Context, number int, method, head string) error {
	return gh(ctx, nil, nil, "pr", "merge", strconv.Itoa(number),
		"--repo", g.Host+"/"+g.Owner+"/"+g.Name, "--"+method, "--match-head-commit", head)
}

func (g github) api(ctx context.Context, method, path string, request, reply any) error {
	args := []string{"api", "--hostname", g.Host, "--method", method, "repos/" + g.Owner + "/" + g.Name + "/" + path}
	if request == nil {
		return gh(ctx, nil, reply, args...)
	}
	input, err := json.Marshal(request)
	if err != nil {
		return err
	}
	return gh(ctx, input, reply, append(args, "--input", "-")...)
}

// gh runs the CLI and decodes its JSON into reply, unless that is nil.
func gh(ctx context.Context, input []byte, reply any, args ...string) error {
	var stdout bytes.Buffer
	stderr := proc.Tail{Max: 4 << 10}
	err := proc.Run(ctx, proc.Cmd{
		Name: "gh", Args: args, Timeout: ghTimeout, Stdin: bytes.NewReader(input), Stdout: &stdout, Stderr: &stderr,
		// These would put colour into the JSON.
		Env: append(proc.Without(proc.Environ(), "GH_FORCE_TTY", "CLICOLOR_FORCE"), "GH_PROMPT_DISABLED=1"),
	})
	switch {
	case errors.Is(err, proc.ErrNotFound):
		return hint.Errorf("the GitHub CLI is not installed").
			Next("Install gh from https://cli.github.com, then run gh auth login")
	case err != nil:
		return fmt.Errorf("gh %s failed (%w)\n%s", args[0], err, strings.TrimSpace(stderr.String()))
	case reply == nil:
		return nil
	}
	if err := json.Unmarshal(stdout.Bytes(), reply); err != nil {
		return fmt.Errorf("gh %s gave an answer we cannot read: %w", args[0], err)
	}
	return nil
}
