package doctor

import (
	"context"
	"slices"
	"strings"
	"sync"

	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/proc"
)

func engines(ctx context.Context, config git.Config) []Finding {
	custom := customEngines(config)
	named := settings.Names(config.Get("twoengines.reviewer") + "," + config.Get("twoengines.fallback"))
	inUse := func(name string) bool {
		return slices.Contains(engine.Defaults(), name) || slices.Contains(named, name)
	}
	builtIn := slices.DeleteFunc(engine.Names(), func(name string) bool {
		return slices.Contains(custom, name) || !inUse(name) && !proc.Installed(name)
	})
	ready := func(name string) bool { return inUse(name) && proc.Installed(name) }
	canReview := len(custom) > 0 || slices.ContainsFunc(builtIn, ready)

	found := make([][]Finding, len(builtIn))
	var running sync.WaitGroup
	for i, name := range builtIn {
		// Whoever writes with one engine needs only the other here.
		optional := !inUse(name) || canReview && !proc.Installed(name)
		running.Go(func() { found[i] = builtInEngine(ctx, name, optional) })
	}
	running.Wait()
	findings := slices.Concat(found...)
	for _, name := range custom {
		findings = append(findings, Finding{Topic: name, Status: OK, What: "a custom engine; its command was not run"})
	}
	for _, name := range settings.Set(named) {
		if !settings.IsEngine(config, name) {
			findings = append(findings, Finding{
				name, Problem, "twoengines.reviewer or twoengines.fallback names it, but it is not set up",
				"correct the name, or: git config twoengines.engine." + name + ".command '<command>'",
			})
		}
	}
	return findings
}

func customEngines(config git.Config) (names []string) {
	for _, setting := range config {
		rest, isEngine := strings.CutPrefix(setting.Key, "twoengines.engine.")
		name, isCommand := strings.CutSuffix(rest, ".command")
		if isEngine && isCommand && config.Get(setting.Key) != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func builtInEngine(ctx context.Context, name string, optional bool) (findings []Finding) {
	for _, problem := range engine.Diagnose(ctx, name) {
		problem.Warning = problem.Warning || optional
		findings = append(findings, engineFinding(name, problem))
	}
	if len(findings) == 0 {
		return []Finding{{Topic: name, Status: OK, What: "is new enough for a review, and has a login"}}
	}
	return findings
}

func engineFinding(topic string, problem engine.Problem) Finding {
	if problem.Warning {
		return Finding{topic, Warning, problem.What, problem.Fix}
	}
	return Finding{topic, Problem, problem.What, problem.Fix}
}
