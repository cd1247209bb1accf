package doctor

import (
	"context"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/loop"
)

// challenger says nothing unless challenger sessions are set up. gitDir is empty outside a repository.
func challenger(ctx context.Context, config git.Config, gitDir string) (findings []Finding) {
	const topic = "challenger"
	mode, err := loop.ParseMode(config.Get("twoengines.challenger"))
	if err != nil {
		findings = append(findings, Finding{topic, Problem, err.Error(), "git config twoengines.challenger strict"})
	}
	inCodex, problems := engine.DiagnoseCodexPlugin(ctx, gitDir)
	for _, problem := range problems {
		findings = append(findings, engineFinding(topic, problem))
	}
	if (inCodex || mode.On()) && !proc.Installed("git-twoengines") {
		findings = append(findings, Finding{topic, Problem,
			"git-twoengines is not on PATH, so the plugin's hooks do nothing", "add its folder to PATH"})
	}
	if inCodex && len(findings) == 0 {
		findings = append(findings, Finding{Topic: topic, Status: OK, What: "Codex trusts the plugin's hooks"})
	}
	return findings
}
