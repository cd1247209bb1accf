package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/answer"
)

// Codex is OpenAI's Codex CLI.
const Codex = "codex"

const codexNoNetwork = "CODEX_SANDBOX_NETWORK_DISABLED"

func codexCLI() builtIn {
	return builtIn{
		name: Codex, npmPackage: "@openai/codex", rank: 1,
		addresses: []string{"noreply@openai.com", "codex@openai.com", "*codex-connector[bot]@users.noreply.github.com"},
		inShell: func(getenv func(string) string) bool {
			return getenv("CODEX_THREAD_ID") != "" || getenv("CODEX_SESSION_ID") != ""
		},
		planInTranscript: true,
		sessionVariables: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
		shellVariables:   []string{"CODEX_CI", "CODEX_VERSION", "PLUGIN_DATA", "PLUGIN_ROOT"},
		open:             newCodex,
		window:           func(string) int { return 272_000 },
		probes:           []probe{codexFlags, codexFeatures, codexLogin},
	}
}

type codex struct{ Config }

func newCodex(c Config) (Engine, error) {
	if err := c.checkChoice("effort", c.Effort, "none", "minimal", "low", "medium", "high", "xhigh", "max"); err != nil {
		return nil, err
	}
	if c.BudgetUSD > 0 {
		return nil, fmt.Errorf("codex cannot keep to a budget: drop --budget and %s; "+
			"to cap claude alone, run git config twoengines.engine.claude.budget %s", c.key("budget"), dollars(c.BudgetUSD))
	}
	if err := c.checkCLI(); err != nil {
		return nil, err
	}
	return codex{c}, nil
}

// codexFeaturesOff lists the features that could act outside the sandbox, or
// keep Codex retrying a dead connection for ever.
func codexFeaturesOff() []string {
	return []string{"hooks", "plugins", "apps", "unbounded_connection_retries"}
}

// codexIsolation keeps Codex from loading configuration from any folder above
// its own, which may be a repository.
func codexIsolation() []string {
	args := []string{"-c", "project_root_markers=[]"}
	for _, feature := range codexFeaturesOff() {
		args = append(args, "--disable", feature)
	}
	return args
}

func (c codex) args(checkout string) []string {
	args := append([]string{
		"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", c.Sandbox,
		"--ignore-rules", // a user's allow rule would run its command outside the sandbox
		"-c", `approval_policy="never"`, "-c", `web_search="disabled"`, "-c", "notify=[]",
		"-c", "agents.enabled=false", "-c", "project_doc_max_bytes=0", "-c", "skills.include_instructions=false",
		"-c", `shell_environment_policy.inherit="core"`, // keeps API keys from the model's shell
		"-c", fmt.Sprintf("model_reasoning_effort=%q", c.Effort),
	}, codexIsolation()...)
	if c.Sandbox != readOnly {
		// The user's own work tree may lie in /tmp. Commands get a TMPDIR instead.
		args = append(args, "--add-dir", checkout, "-c", "sandbox_workspace_write.exclude_slash_tmp=true")
	}
	if c.Model != "" {
		args = append(args, "--model="+c.Model)
	}
	return args
}

const codexPreamble = "The repository is checked out at %s\n" +
	"Your working directory is empty on purpose: run commands in the checkout.\n\n"

func (c codex) Ask(ctx context.Context, req Request) (Reply, error) {
	t := &codexTranscript{req: req, usage: c.oneCall()}
	text, err := c.ask(ctx, req, t)
	return Reply{Text: text, Usage: t.usage}, err
}

func (c codex) ask(ctx context.Context, req Request, t transcript) (string, error) {
	checkout, err := filepath.Abs(req.Dir)
	if err != nil {
		return "", err
	}
	dir, remove, err := scratchDir(ctx, c.Timeout)
	if err != nil {
		return "", err
	}
	defer remove()
	// Started in the checkout, Codex would load its AGENTS.md, skills and MCP servers.
	empty, temp := filepath.Join(dir, "empty"), filepath.Join(dir, "tmp")
	if err := errors.Join(os.Mkdir(empty, 0o700), os.Mkdir(temp, 0o700)); err != nil {
		return "", err
	}
	args := c.args(checkout)
	if req.Schema != "" {
		schemaFile := filepath.Join(dir, "schema.json")
		if err := os.WriteFile(schemaFile, []byte(answer.Strict(req.Schema)), 0o600); err != nil {
			return "", err
		}
		args = append(args, "--output-schema", schemaFile)
	}
	serversOff, err := c.serversOff(ctx, empty)
	if err != nil {
		return "", err
	}
	return converse(ctx, c.Name, proc.Cmd{
		Name: Codex, Args: append(args, "-c", serversOff, "-"), Dir: empty,
		Env:   reviewerEnviron("RUST_LOG=error,"+codexItemLog+"=debug", "NO_COLOR=1", "TMPDIR="+temp),
		Stdin: strings.NewReader(fmt.Sprintf(codexPreamble, checkout) + req.Prompt), Timeout: c.Timeout,
	}, t)
}

// serversOff returns the setting that disables each of the user's MCP servers,
// which run outside the sandbox. Codex has no switch for all of them.
func (c codex) serversOff(ctx context.Context, dir string) (string, error) {
	var list bytes.Buffer
	stderr, err := run(ctx, proc.Cmd{
		Name: Codex, Args: append([]string{"mcp", "list", "--json"}, codexIsolation()...), Dir: dir,
		Env: reviewerEnviron(), Stdout: &list, Timeout: min(c.Timeout, probeTimeout),
	}, maxAnswer)
	var servers []struct {
		Name json.RawMessage `json:"name"` // a JSON string is a TOML key too
	}
	if err == nil {
		err = json.Unmarshal(list.Bytes(), &servers)
	}
	if err != nil {
		return "", failure("codex mcp list", err, stderr)
	}
	entries := make([]string, len(servers))
	for i, server := range servers {
		entries[i] = string(server.Name) + "={enabled=false}"
	}
	return "mcp_servers={" + strings.Join(entries, ",") + "}", nil
}
