package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/hint"
)

// Gemini is Google's Gemini CLI.
const Gemini = "gemini"

func geminiCLI() builtIn {
	return builtIn{
		name: Gemini, npmPackage: "@google/gemini-cli", minVersion: "0.72.0", maker: "google",
		addresses: []string{
			"gemini-cli@google.com", "*+gemini-cli@users.noreply.github.com",
			"*gemini-cli[bot]@users.noreply.github.com", "*gemini-code-assist[bot]@users.noreply.github.com",
		},
		inShell:        func(getenv func(string) string) bool { return getenv("GEMINI_CLI") == "1" },
		shellVariables: []string{"GEMINI_CLI"},
		// Left to choose, it pays a second model to pick the first.
		model:   func(chosen string) string { return cmp.Or(chosen, os.Getenv("GEMINI_MODEL"), "pro") },
		window:  func(string) int { return 1_000_000 },
		check:   func(c Config) error { return cmp.Or(c.refuseSandbox(), c.refuseBudget()) },
		prepare: prepareGemini,
		probes:  []probe{geminiLogin},
	}
}

const geminiTools = `["read_file","grep_search","glob","list_directory"]`

// geminiSettings take the place of the user's, which can allow tools and trust
// the checkout. With folderTrust on, an untrusted folder is refused outright.
// The threshold is a share of the context window, so it is never reached.
const geminiSettings = `{
"security": {"folderTrust": {"enabled": false}, "auth": {"selectedType": %q}},
"advanced": {"ignoreLocalEnv": true},
"general": {"maxAttempts": 3, "enableAutoUpdate": false, "enableAutoUpdateNotification": false},
"privacy": {"usageStatisticsEnabled": false},
"model": {"compressionThreshold": 1000},
"tools": {"core": ` + geminiTools + `},
"skills": {"enabled": false}, "hooksConfig": {"enabled": false}, "experimental": {"enableAgents": false},
"context": {"fileFiltering": {"respectGeminiIgnore": false}}
}`

// geminiPolicy is a second lock. Gemini's own plan mode is none: the model can leave it.
const geminiPolicy = `[[rule]]
toolName = "*"
decision = "deny"
priority = 900

[[rule]]
toolName = ` + geminiTools + `
decision = "allow"
priority = 950
`

// geminiPreamble explains the escaping, without which a word such as @main in
// the diff attaches files and has the spaces around it changed.
const geminiPreamble = "For transport, one backslash was put before each at sign in this message. " +
	"Those backslashes are not in the code.\n\n"

func prepareGemini(_ context.Context, c call) (proc.Cmd, transcript, error) {
	login, err := geminiAuthType()
	if err != nil {
		return proc.Cmd{}, nil, err
	}
	_, settingsErr := c.write("home/.gemini/settings.json", fmt.Appendf(nil, geminiSettings, login))
	policy, policyErr := c.write("read-only.toml", []byte(geminiPolicy))
	env := proc.Without(reviewerEnviron(), "GEMINI_SYSTEM_MD", "GEMINI_WRITE_SYSTEM_MD", "GEMINI_SANDBOX",
		"GEMINI_CLI_IDE_WORKSPACE_PATH", "GEMINI_CLI_IDE_SERVER_PORT", "GEMINI_CLI_TRUSTED_FOLDERS_PATH")
	env = append(env, "GEMINI_CLI_HOME="+filepath.Join(c.dir, "home"), "GEMINI_CLI_TRUST_WORKSPACE=false",
		"GEMINI_CLI_NO_RELAUNCH=true",
		"TMPDIR="+c.dir) // after an error it leaves a report there that holds the prompt
	prompt := inCheckout + geminiPreamble + strings.ReplaceAll(c.req.promptWithSchema(), "@", `\@`)
	cmd := c.command(c.req.Dir, prompt, env,
		"--model="+c.model(), "--output-format", "stream-json", "--approval-mode", "default",
		"--admin-policy", policy, "--extensions", "none", "--allowed-mcp-server-names", "none")
	return cmd, &geminiTranscript{callState: c.callState}, errors.Join(settingsErr, policyErr)
}

// geminiAuthType picks among the logins that work without the user's ~/.gemini.
func geminiAuthType() (string, error) {
	switch {
	case os.Getenv("GOOGLE_GENAI_USE_VERTEXAI") == "true":
		return "vertex-ai", nil
	case os.Getenv("GEMINI_API_KEY") != "":
		return "gemini-api-key", nil
	}
	return "", hint.Errorf("gemini: reviews run without your ~/.gemini, so a Google sign-in or a key stored there does not work").
		Next("export GEMINI_API_KEY, or for Vertex AI GOOGLE_GENAI_USE_VERTEXAI=true with its usual variables")
}

func geminiLogin(context.Context, prober) []Problem {
	_, err := geminiAuthType()
	return problemsOf(err)
}
