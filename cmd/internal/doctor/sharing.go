package doctor

import (
	"context"
	"slices"

	"example.com/git-twoengines/cmd/internal/setup"
	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/proc"
)

func sharing(ctx context.Context, repo *git.Repo) []Finding {
	const topic = "sharing"
	var findings []Finding
	add := func(faults []setup.Fault, err error) {
		for _, fault := range faults {
			findings = append(findings, Finding{topic, Problem, fault.What, fault.Fix})
		}
		if err != nil {
			findings = append(findings, failure(topic, err))
		}
	}
	isOn := func(key string) bool {
		on, err := repo.Config.Bool(key, false)
		if err != nil {
			findings = append(findings, Finding{topic, Problem, err.Error(), "git config --replace-all " + key + " true"})
		}
		return on || err != nil
	}
	add(setup.Hazards(ctx, repo))
	share, guard := isOn(setup.ShareKey), isOn(setup.GuardKey)
	if share || guard {
		add(setup.Faults(ctx, repo))
		if !proc.Installed("git-twoengines") {
			findings = append(findings, Finding{topic, Problem, "the hooks cannot find git-twoengines", "add its folder to PATH"})
		}
	}
	if share && !slices.Contains(repo.Config, notes.ShowSummaries()) {
		findings = append(findings, Finding{topic, Warning, "git log --notes does not show the evidence as sentences", setup.InitCommand})
	}
	switch {
	case !share && len(repo.Config.Remotes()) == 0:
		return append(findings, Finding{Topic: topic, Status: OK, What: "there is no remote to share with"})
	case !share:
		return append(findings, Finding{topic, Warning, "evidence does not follow git push and git fetch", setup.InitCommand})
	case !slices.ContainsFunc(findings, isProblem):
		return append(findings, Finding{Topic: topic, Status: OK, What: "evidence follows git push and git fetch"})
	}
	return findings
}
