package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"strconv"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

// Claude is Claude Code.
const Claude = "claude"

func claudeCLI() builtIn {
	return builtIn{
		name: Claude, npmPackage: "@anthropic-ai/claude-code", minVersion: "2.1.248", maker: "anthropic", rank: 2,
		addresses: []string{"noreply@anthropic.com", "*claude[bot]@users.noreply.github.com"},
		inShell: func(getenv func(string) string) bool {
			return getenv("CLAUDECODE") == "1" || strings.HasPrefix(getenv("AI_AGENT"), "claude-code")
		},
		startedHook: func() bool {
			return os.Getenv("CLAUDE_PLUGIN_ROOT") != "" && os.Getenv("CLAUDE_PID") == strconv.Itoa(proc.Starter())
		},
		sessionVariables: []string{"CLAUDE_CODE_SESSION_ID"},
		shellVariables: []string{
			"AI_AGENT", "CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT",
			"CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN", "CLAUDE_EFFORT", "CLAUDE_ENV_FILE",
			"CLAUDE_PID", "CLAUDE_PLUGIN_DATA", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR",
		},
		model: claudeModel, window: claudeWindow, check: checkClaude, prepare: prepareClaude, build: buildWithClaude,
		probes: []probe{claudeFlags, claudeLogin},
	}
}

func claudeModel(chosen string) string {
	settings, _ := userSettings() // checkClaude reports a broken file
	var own string
	_ = json.Unmarshal(settings.Model, &own)
	return cmp.Or(chosen, os.Getenv("ANTHROPIC_MODEL"), own)
}

func claudeWindow(model string) int {
	switch {
	case model == "":
		return 0 // the default model depends on the user's plan
	case strings.HasSuffix(model, "[1m]"):
		return 1_000_000
	}
	return 200_000
}

func checkClaude(c Config) error {
	_, settingsErr := userSettings()
	return cmp.Or(c.checkChoice("effort", c.Effort, "low", "medium", "high", "xhigh", "max"), c.refuseSandbox(), settingsErr)
}

const claudeTools = "Read,Grep,Glob"

func claudeArgs(c Config, schema, settingsFile string) []string {
	args := []string{
		"--print", "--output-format", "stream-json", "--verbose",
		// Without --restricted, a committed settings.json could send the review, and the key, elsewhere.
		"--restricted", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands",
		"--settings", settingsFile, "--effort", c.Effort,
	}
	if schema != "" {
		args = append(args, "--json-schema", schema)
	}
	if c.Model != "" {
		args = append(args, "--model="+c.Model)
	}
	if c.BudgetUSD > 0 {
		args = append(args, "--max-budget-usd", dollars(c.BudgetUSD))
	}
	return args
}

func prepareClaude(_ context.Context, c call) (proc.Cmd, transcript, error) {
	settings, err := userSettings()
	if err != nil {
		return proc.Cmd{}, nil, err
	}
	// A file, because settings may hold tokens and anyone can read arguments.
	settingsFile, err := c.write("settings.json", settings.encode(nil))
	args := append(claudeArgs(c.Config, c.req.Schema, settingsFile),
		"--no-session-persistence", "--tools", claudeTools, "--permission-mode", "dontAsk")
	cmd := c.command(c.req.Dir, inCheckout+c.req.Prompt, claudeEnviron(), args...)
	return cmd, &claudeTranscript{callState: c.callState}, err
}

func claudeEnviron() []string {
	env := proc.Without(reviewerEnviron(noAttachments+"=1"), effortLevel)
	if os.Getenv(maxRetries) == "" {
		env = append(env, maxRetries+"=3") // the default takes three minutes to report a bad key
	}
	return env
}
