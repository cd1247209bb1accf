package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

// Claude is Claude Code.
const Claude = "claude"

func claudeCLI() builtIn {
	return builtIn{
		name: Claude, npmPackage: "@anthropic-ai/claude-code", rank: 2,
		addresses: []string{"noreply@anthropic.com", "*claude[bot]@users.noreply.github.com"},
		inShell: func(getenv func(string) string) bool {
			return getenv("CLAUDECODE") == "1" || strings.HasPrefix(getenv("AI_AGENT"), "claude-code")
		},
		startedHook: func() bool {
			return os.Getenv("CLAUDE_PLUGIN_ROOT") != "" && os.Getenv("CLAUDE_PID") == strconv.Itoa(os.Getppid())
		},
		sessionVariables: []string{"CLAUDE_CODE_SESSION_ID"},
		shellVariables: []string{
			"AI_AGENT", "CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT",
			"CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN", "CLAUDE_EFFORT", "CLAUDE_ENV_FILE",
			"CLAUDE_PID", "CLAUDE_PLUGIN_DATA", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR",
		},
		open: newClaude, window: claudeWindow, probes: []probe{claudeFlags, claudeLogin},
	}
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

type claude struct{ Config }

func newClaude(c Config) (Engine, error) {
	if err := c.checkChoice("effort", c.Effort, "low", "medium", "high", "xhigh", "max"); err != nil {
		return nil, err
	}
	if c.Sandbox != readOnly {
		return nil, fmt.Errorf("claude only ever reads, so it has no sandbox %q: run git config --unset %s",
			c.Sandbox, c.key("sandbox"))
	}
	if err := c.checkCLI(); err != nil {
		return nil, err
	}
	if _, err := userSettings(); err != nil {
		return nil, err
	}
	return claude{c}, nil
}

const claudeTools = "Read,Grep,Glob"

func (c claude) args(schema, settingsFile string) []string {
	args := []string{
		"--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence",
		// Without --restricted, a committed settings.json could send the review, and the key, elsewhere.
		"--restricted", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands",
		"--tools", claudeTools, "--permission-mode", "dontAsk",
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

// claudePreamble comes first because a prompt that starts with a slash is a command.
const claudePreamble = "The repository is checked out in your working directory.\n\n"

func (c claude) Ask(ctx context.Context, req Request) (Reply, error) {
	t := &claudeTranscript{req: req, usage: c.oneCall()}
	text, err := c.ask(ctx, req, t)
	return Reply{Text: text, Usage: t.usage}, err
}

func (c claude) ask(ctx context.Context, req Request, t transcript) (string, error) {
	settings, err := userSettings()
	if err != nil {
		return "", err
	}
	dir, remove, err := scratchDir(ctx, c.Timeout)
	if err != nil {
		return "", err
	}
	defer remove()
	// A file, because settings may hold tokens and anyone can read arguments.
	settingsFile := filepath.Join(dir, "settings.json")
	if err := os.WriteFile(settingsFile, settings.forReviewer(), 0o600); err != nil {
		return "", err
	}
	env := proc.Without(reviewerEnviron(noAttachments+"=1"), effortLevel)
	if os.Getenv(maxRetries) == "" {
		env = append(env, maxRetries+"=3") // the default takes three minutes to report a bad key
	}
	return converse(ctx, c.Name, proc.Cmd{
		Name: Claude, Args: c.args(req.Schema, settingsFile), Dir: req.Dir, Env: env,
		Stdin: strings.NewReader(claudePreamble + req.Prompt), Timeout: c.Timeout,
	}, t)
}
