package doctor

import (
	"context"
	"slices"
	"strings"
	"sync"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/proc"
)

func engines(ctx context.Context, config git.Config) []Finding {
	var custom []string
	for _, setting := range config {
		rest, isEngine := strings.CutPrefix(setting.Key, "twoengines.engine.")
		if name, isCommand := strings.CutSuffix(rest, ".command"); isEngine && isCommand && config.Get(setting.Key) != "" && !slices.Contains(custom, name) {
			custom = append(custom, name)
		}
	}
	builtIn := slices.DeleteFunc(engine.Names(), func(name string) bool { return slices.Contains(custom, name) })
	canReview := len(custom) > 0 || slices.ContainsFunc(builtIn, proc.Installed)

	found := make([][]Finding, len(builtIn))
	var running sync.WaitGroup
	for i, name := range builtIn {
		running.Go(func() {
			for _, problem := range engine.Diagnose(ctx, name) {
				// Whoever writes with one engine needs only the other here.
				problem.Warning = problem.Warning || canReview && !proc.Installed(name)
				found[i] = append(found[i], engineFinding(name, problem))
			}
			if len(found[i]) == 0 {
				found[i] = []Finding{{Topic: name, Status: OK, What: "has the flags a review needs, and a login"}}
			}
		})
	}
	running.Wait()
	findings := slices.Concat(found...)
	for _, name := range custom {
		findings = append(findings, Finding{Topic: name, Status: OK, What: "a custom engine; its command was not run"})
	}
	return findings
}

func engineFinding(topic string, problem engine.Problem) Finding {
	if problem.Warning {
		return Finding{topic, Warning, problem.What, problem.Fix}
	}
	return Finding{topic, Problem, problem.What, problem.Fix}
}
