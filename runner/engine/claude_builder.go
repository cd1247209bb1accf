package engine

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/mask"
)

const claudeBuilderTools = claudeTools + ",Edit,Write,Bash"

const (
	claudeSandboxHelp = "Claude Code's sandbox must work here. On Linux, install bubblewrap and socat; " +
		"they need user namespaces and a short TMPDIR"
	// sandboxDown starts the result of a command that could not be confined, and so was not run.
	sandboxDown = `"content":"Sandbox is required but failed`
)

// claudeSandbox confines the commands that Claude Code runs. They get no network unless it is allowed.
type claudeSandbox struct {
	Enabled           bool `json:"enabled"`
	FailIfUnavailable bool `json:"failIfUnavailable"`
	AllowUnsandboxed  bool `json:"allowUnsandboxedCommands"`
	Filesystem        struct {
		AllowWrite []string `json:"allowWrite"`
		DenyWrite  []string `json:"denyWrite"`
		DenyRead   []string `json:"denyRead,omitempty"`
	} `json:"filesystem"`
	Credentials struct {
		Variables []deniedVariable `json:"envVars,omitempty"`
	} `json:"credentials"`
}

type deniedVariable struct {
	Name string `json:"name"`
	Mode string `json:"mode"`
}

func newClaudeSandbox(task Task, variables, hidden []string) *claudeSandbox {
	sandbox := &claudeSandbox{Enabled: true, FailIfUnavailable: true}
	sandbox.Filesystem.AllowWrite = []string{task.Cache}
	sandbox.Filesystem.DenyWrite = []string{task.GitDir, filepath.Join(task.Dir, ".git")}
	sandbox.Filesystem.DenyRead = hidden
	for _, variable := range variables {
		name, _, _ := strings.Cut(variable, "=")
		if mask.IsSecretName(name) || strings.HasPrefix(name, "ANTHROPIC_") {
			sandbox.Credentials.Variables = append(sandbox.Credentials.Variables, deniedVariable{Name: name, Mode: "deny"})
		}
	}
	return sandbox
}

func buildWithClaude(_ context.Context, c call, task Task) (proc.Cmd, transcript, error) {
	settings, err := userSettings()
	if err != nil {
		return proc.Cmd{}, nil, err
	}
	env := append(claudeEnviron(), task.cacheEnv()...)
	env = append(env, "TMPDIR="+c.dir) // its sockets go here, and their paths must be short
	variables := slices.AppendSeq(slices.Clone(env), maps.Keys(settings.Env))
	sandbox := newClaudeSandbox(task, variables, append(keyFiles(), filepath.Join(c.dir, "settings.json")))
	settingsFile, err := c.write("settings.json", settings.encode(sandbox))

	config := c.Config
	if config.BudgetUSD > 0 {
		config.BudgetUSD += task.Session.Total.CostUSD
	}
	args := append(claudeArgs(config, "", settingsFile),
		"--tools", claudeBuilderTools, "--allowedTools", "Bash", "--permission-mode", "acceptEdits", "--permission-prompts", "none")
	if task.Session.ID != "" {
		args = append(args, "--resume", task.Session.ID)
	}
	t := claudeBuilderTranscript{&claudeTranscript{callState: c.callState}}
	return c.command(task.Dir, inCheckout+task.Prompt, env, args...), t, err
}

// claudeBuilderTranscript takes any answer, and lets the CLI shorten a long conversation.
type claudeBuilderTranscript struct{ *claudeTranscript }

func (t claudeBuilderTranscript) event(line []byte) error {
	var e struct {
		Type, Subtype  string
		Model          string
		Session        string `json:"session_id"`
		StartupFailure string `json:"startup_failure_reason"`
	}
	decodeEvent(line, &e)
	switch {
	case strings.HasPrefix(e.StartupFailure, "sandbox"), e.Type == "user" && bytes.Contains(line, []byte(sandboxDown)):
		return hint.Errorf("it has no working sandbox, and does not build without one").Next(claudeSandboxHelp)
	case e.Type == "system" && e.Subtype == "init":
		t.session, t.usage.Model = e.Session, e.Model
		return nil
	case e.Type == "system" && e.Subtype != "api_retry":
		return nil
	}
	return t.claudeTranscript.event(line)
}

func (t claudeBuilderTranscript) answer() (string, error) {
	switch {
	case t.result == nil:
		return "", errCut
	case t.result.failed():
		return "", errFailed
	}
	return t.result.Result, nil
}
