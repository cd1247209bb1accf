package doctor

import (
	"context"
	"slices"

	"example.com/git-twoengines/cmd/internal/setup"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/proc"
)

func sharing(ctx context.Context, repo *git.Repo) []Finding {
	const topic, runInit = "sharing", "git twoengines init"
	var findings []Finding
	for _, hazard := range setup.Hazards(repo.Config) {
		findings = append(findings, Finding{topic, Problem, hazard.What, hazard.Fix})
	}
	switch on, err := repo.Config.Bool(setup.ShareKey, false); {
	case err != nil:
		return append(findings, failure(topic, err))
	case !on && len(repo.Config.Remotes()) == 0:
		return append(findings, Finding{Topic: topic, Status: OK, What: "there is no remote to share with"})
	case !on:
		return append(findings, Finding{topic, Warning, "evidence does not follow git push and git fetch", runInit})
	}
	for _, setting := range setup.SharingSettings(repo.Config) {
		if setting.Key != setup.ShareKey && !slices.Contains(repo.Config, setting) {
			findings = append(findings, Finding{topic, Problem, "git config " + setting.Key + " lacks " + setting.Value, runInit})
		}
	}
	for _, hook := range setup.SharingHooks() {
		if installed, err := hook.Installed(ctx, repo); err != nil {
			findings = append(findings, failure(topic, err))
		} else if !installed {
			findings = append(findings, Finding{topic, Problem, "no " + hook.Name + " hook calls git twoengines; a hook manager may have replaced it, or this work tree may lack the hooks folder", runInit})
		}
	}
	if !proc.Installed("git-twoengines") {
		findings = append(findings, Finding{topic, Problem, "the hooks cannot find git-twoengines", "add its folder to PATH"})
	}
	if len(findings) == 0 {
		findings = append(findings, Finding{Topic: topic, Status: OK, What: "evidence follows git push and git fetch"})
	}
	return findings
}
