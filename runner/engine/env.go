package engine

import (
	"os"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

// ReviewerEnv is set to 1 for every engine, so that our agent hooks stay quiet
// inside a reviewer.
const ReviewerEnv = "TWOENGINES_REVIEWER"

const codexNoNetwork = "CODEX_SANDBOX_NETWORK_DISABLED"

// Calling returns the agents whose shell we run in: none, one, or both when
// one agent started the other.
func Calling(getenv func(string) string) []string {
	var agents []string
	if getenv("CLAUDECODE") == "1" || strings.HasPrefix(getenv("AI_AGENT"), "claude-code") {
		agents = append(agents, Claude)
	}
	if getenv("CODEX_THREAD_ID") != "" || getenv("CODEX_SESSION_ID") != "" {
		agents = append(agents, Codex)
	}
	return agents
}

// InAgentShell reports whether a builder or a reviewer, not a person, started us.
func InAgentShell() bool { return len(Calling(os.Getenv)) > 0 || os.Getenv(ReviewerEnv) != "" }

// CallingSessions returns the ids that the session of the calling agent may have.
func CallingSessions() []string {
	ids := []string{os.Getenv("CLAUDE_CODE_SESSION_ID"), os.Getenv("CODEX_SESSION_ID"), os.Getenv("CODEX_THREAD_ID")}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// WithoutCaller returns env without what would tie a child to the session of
// the agent that called us.
func WithoutCaller(env []string) []string {
	return proc.Without(env,
		"AI_AGENT", "CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT",
		"CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN", "CLAUDE_CODE_SESSION_ID",
		"CLAUDE_EFFORT", "CLAUDE_ENV_FILE", "CLAUDE_PID", "CLAUDE_PLUGIN_DATA", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR",
		"CODEX_CI", "CODEX_SESSION_ID", "CODEX_THREAD_ID", "CODEX_VERSION", "PLUGIN_DATA", "PLUGIN_ROOT")
}

func reviewerEnviron(extra ...string) []string {
	return append(append(WithoutCaller(proc.Environ()), ReviewerEnv+"=1", "GIT_OPTIONAL_LOCKS=0"), extra...)
}
