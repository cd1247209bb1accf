package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/record"
)

// Copilot is GitHub's Copilot CLI, which runs the models of several makers.
const Copilot = "copilot"

// copilotWireModel replaces any model's name on its way to the user's own provider.
const copilotWireModel = "COPILOT_PROVIDER_WIRE_MODEL"

func copilotCLI() builtIn {
	return builtIn{
		name: Copilot, npmPackage: "@github/copilot", minVersion: "1.0.102", maker: record.UnknownMaker,
		addresses: []string{
			"*+copilot@users.noreply.github.com", "copilot@users.noreply.github.com", "copilot@github.com",
			"*copilot-swe-agent[bot]@users.noreply.github.com",
		},
		inShell:          func(getenv func(string) string) bool { return getenv("COPILOT_CLI") == "1" },
		sessionVariables: []string{"COPILOT_AGENT_SESSION_ID"},
		shellVariables:   []string{"COPILOT_CLI"},
		model: func(chosen string) string {
			return cmp.Or(os.Getenv(copilotWireModel), chosen, os.Getenv("COPILOT_MODEL"))
		},
		window: func(string) int { return 128_000 }, // Copilot allows many models less than their makers do
		check: func(c Config) error {
			return cmp.Or(c.checkChoice("effort", c.Effort, "none", "minimal", "low", "medium", "high", "xhigh", "max"),
				c.refuseSandbox(), c.refuseBudget())
		},
		prepare: prepareCopilot,
		probes:  []probe{copilotLogin},
	}
}

func prepareCopilot(_ context.Context, c call) (proc.Cmd, transcript, error) {
	args := []string{
		"--output-format", "json", "--available-tools=view,grep,glob", "--deny-tool=shell", "--deny-tool=write",
		"--no-custom-instructions", "--disable-builtin-mcps", "--disallow-temp-dir",
		"--no-ask-user", "--no-auto-update", "--no-remote-export", "--reasoning-effort", c.Effort,
	}
	if c.Model != "" {
		args = append(args, "--model="+c.Model)
	}
	// The user's own home trusts their repositories, whose committed hooks and
	// MCP servers would then run despite every flag. These variables grant trust too.
	home := filepath.Join(c.dir, "home")
	env := proc.Without(reviewerEnviron("COPILOT_HOME="+home),
		"COPILOT_ALLOW_ALL", "COPILOT_ASSISTED_APPROVAL", "COPILOT_CUSTOM_INSTRUCTIONS_DIRS",
		"GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS", "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS",
		"GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP")
	t := &copilotTranscript{callState: c.callState, home: home, wireModel: os.Getenv(copilotWireModel)}
	return c.command(c.req.Dir, inCheckout+c.req.promptWithSchema(), env, args...), t, nil
}

func copilotLogin(context.Context, prober) []Problem {
	variables := []string{"COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN", "COPILOT_PROVIDER_BASE_URL"}
	if slices.ContainsFunc(variables, func(name string) bool { return os.Getenv(name) != "" }) {
		return nil
	}
	return []Problem{{
		What:    "reviews run without your ~/.copilot, so a login made with copilot login may not work",
		Fix:     "export COPILOT_GITHUB_TOKEN (or GH_TOKEN), or name your own provider with COPILOT_PROVIDER_BASE_URL",
		Warning: true,
	}}
}
