package reviewing

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/review"
	"example.com/git-twoengines/verdict/hint"
)

// newReviewers sets the engines up. It returns the loosest sandbox among them, "" for read-only.
func newReviewers(g *gate.Gate, p reviewerSet, opts Options) (reviewers []review.Reviewer, sandbox string, err error) {
	if opts.Model != "" && len(p.engines) > 1 && engine.IsBuiltIn(p.engines[0]) && engine.IsBuiltIn(p.engines[1]) {
		return nil, "", hint.Errorf("one --model (REVIEW_MODEL) cannot suit both engines").
			Next("Set each: git config twoengines.engine.<name>.model <model>")
	}
	for _, name := range p.engines {
		config, err := engineConfig(g, name, opts)
		if err != nil {
			return nil, "", err
		}
		if opts.readOnly {
			config.Sandbox = ""
		}
		reviewer := review.Reviewer{Name: name, Wrote: slices.Contains(p.builders, name)}
		reviewer.PromptBytes = config.PromptBytes()
		if reviewer.Engine, err = engine.New(config); err != nil {
			return nil, "", err
		}
		if config.Sandbox != "" && config.Sandbox != "read-only" && sandbox != "danger-full-access" {
			sandbox = config.Sandbox
		}
		reviewers = append(reviewers, reviewer)
	}
	return reviewers, sandbox, nil
}

// engineConfig joins the options with the user's settings for one engine.
func engineConfig(g *gate.Gate, name string, opts Options) (engine.Config, error) {
	setting := func(given, key string) string {
		return strings.TrimSpace(settings.Get(g.Repo().Config, cmp.Or(given, settings.Engine(g.Repo().Config, name, key)), key))
	}
	config := engine.Config{
		Name: name, Command: settings.Engine(g.Repo().Config, name, "command"), Sandbox: settings.Engine(g.Repo().Config, name, "sandbox"),
		Model: setting(opts.Model, "model"), Effort: setting(opts.Effort, "effort"),
	}
	var err error
	if budget := setting(opts.Budget, "budget"); budget != "" {
		config.BudgetUSD, err = strconv.ParseFloat(strings.TrimPrefix(budget, "$"), 64)
		if err != nil || !(config.BudgetUSD > 0) || math.IsInf(config.BudgetUSD, 0) {
			return config, fmt.Errorf("the budget is %q; give US dollars a call, such as 2.50", budget)
		}
	}
	if timeout := setting(opts.Timeout, "timeout"); timeout != "" {
		if config.Timeout, err = time.ParseDuration(timeout); err != nil {
			config.Timeout, err = time.ParseDuration(timeout + "s")
		}
		if err != nil || config.Timeout <= 0 {
			return config, fmt.Errorf("the review timeout is %q; give seconds, or a time such as 20m", timeout)
		}
	}
	return config, nil
}
