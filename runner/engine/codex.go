package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/answer"
)

// Codex is OpenAI's Codex CLI.
const Codex = "codex"

const codexNoNetwork = "CODEX_SANDBOX_NETWORK_DISABLED"

func codexCLI() builtIn {
	return builtIn{
		name: Codex, npmPackage: "@openai/codex", minVersion: "0.177.4", maker: "openai", rank: 1,
		addresses: []string{"noreply@openai.com", "codex@openai.com", "*codex-connector[bot]@users.noreply.github.com"},
		inShell: func(getenv func(string) string) bool {
			return getenv("CODEX_THREAD_ID") != "" || getenv("CODEX_SESSION_ID") != ""
		},
		planInTranscript: true,
		powerShellTool:   "Bash",
		sessionVariables: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
		shellVariables:   []string{"CODEX_CI", "CODEX_VERSION", "PLUGIN_DATA", "PLUGIN_ROOT"},
		model:            codexModel,
		check:            checkCodex,
		prepare:          prepareCodex,
		build:            buildWithCodex,
		window:           func(string) int { return 272_000 },
		probes:           []probe{codexFlags, codexFeatures, codexSandbox, codexLogin},
	}
}

func codexConfigFile() string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml")
}

// codexModel reads the user's configuration, since Codex's output names no model.
func codexModel(chosen string) string {
	var config struct{ Model string }
	_, _ = toml.DecodeFile(codexConfigFile(), &config) // Codex itself reports a broken file
	return cmp.Or(chosen, config.Model)
}

func checkCodex(c Config) error {
	efforts := []string{"none", "minimal", "low", "medium", "high", "xhigh", "max", "ultra"}
	return cmp.Or(c.checkChoice("effort", c.Effort, efforts...), c.refuseBudget())
}

// codexFeaturesOff lists the features that could act outside the sandbox, bring
// in what the user's shell exports, or retry a dead connection for ever.
func codexFeaturesOff() []string {
	return []string{"hooks", "plugins", "apps", "shell_snapshot", "unbounded_connection_retries"}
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

func codexArgs(c Config) []string {
	args := append([]string{
		"exec", "--json", "--skip-git-repo-check",
		"--ignore-rules", // a user's allow rule would run its command outside the sandbox
		"-c", `approval_policy="never"`, "-c", `web_search="disabled"`, "-c", "notify=[]",
		"-c", "agents.enabled=false", "-c", "project_doc_max_bytes=0", "-c", "skills.include_instructions=false",
		"-c", `shell_environment_policy.inherit="core"`, // keeps API keys from the model's shell
		"-c", fmt.Sprintf("model_reasoning_effort=%q", c.Effort),
	}, codexIsolation()...)
	if c.Model != "" {
		args = append(args, "--model="+c.Model)
	}
	return args
}

const codexPreamble = "The repository is checked out at %s\n" +
	"Your working directory is empty on purpose: run commands in the checkout.\n\n"

func prepareCodex(ctx context.Context, c call) (proc.Cmd, transcript, error) {
	checkout, err := filepath.Abs(c.req.Dir)
	if err != nil {
		return proc.Cmd{}, nil, err
	}
	checkout = realPath(checkout)
	// Started in the checkout, Codex would load its AGENTS.md, skills and MCP servers.
	empty, temp := filepath.Join(c.dir, "empty"), filepath.Join(c.dir, "tmp")
	schemaFile, err := c.write("schema.json", []byte(answer.Strict(c.req.Schema)))
	if err := errors.Join(err, os.Mkdir(empty, 0o700), os.Mkdir(temp, 0o700)); err != nil {
		return proc.Cmd{}, nil, err
	}
	mcpSetting, err := serversOff(ctx, c.prober)
	if err != nil {
		return proc.Cmd{}, nil, err
	}
	// The user's own work tree may lie in /tmp. Commands get a TMPDIR instead.
	sandbox := []string{"--sandbox", c.Sandbox, "--add-dir", checkout, "-c", "sandbox_workspace_write.exclude_slash_tmp=true"}
	if c.Sandbox == readOnly {
		if sandbox, err = confineCodex(ctx, c, checkout); err != nil {
			return proc.Cmd{}, nil, err
		}
	}
	args := slices.Concat(codexArgs(c.Config), sandbox, []string{"--ephemeral", "-c", mcpSetting})
	if c.req.Schema != "" {
		args = append(args, "--output-schema", schemaFile)
	}
	env := reviewerEnviron("RUST_LOG="+codexLogFilter, "NO_COLOR=1", "TMPDIR="+temp, "PATH="+sandboxPath())
	cmd := c.command(empty, fmt.Sprintf(codexPreamble, checkout)+c.req.Prompt, env, append(args, "-")...)
	t := &codexTranscript{callState: c.callState}
	cmd.Stderr = &lineWriter{each: t.log}
	return cmd, t, nil
}

// serversOff returns the setting that disables each of the user's MCP servers,
// which run outside the sandbox. Codex has no switch for all of them.
func serversOff(ctx context.Context, cli prober) (string, error) {
	list, stderr, err := cli.ask(ctx, append([]string{"mcp", "list", "--json"}, codexIsolation()...)...)
	var servers []struct {
		Name json.RawMessage `json:"name"` // a JSON string is a TOML key too
	}
	if err == nil {
		err = json.Unmarshal([]byte(list), &servers)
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
