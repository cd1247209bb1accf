package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/verdict/policy"
)

// interview asks about each step. Enter alone gives the standard run, and
// never agrees to rewriting files.
func (c *reviewCmd) interview(ctx context.Context, ui *console.Console, g *gate.Gate) error {
	scope, err := askScope(ctx, ui)
	if err != nil {
		return err
	}
	known, err := g.Case()
	if err != nil {
		return err
	}
	_, builtIn := known.Policy.Commits.Check()
	checks, tests := true, true
	opts := pipeline.Options{Test: pipeline.TestOptions{
		Command: os.Getenv("GATE_CMD"), CountRE: os.Getenv("GATE_COUNT_RE"), MinTests: os.Getenv("GATE_MIN_TESTS"),
	}}
	for _, step := range []struct {
		applies  bool
		question string
		answer   *bool
	}{
		{builtIn || len(known.Policy.Checks) > 0, "Run the cheap checks?", &checks},
		{slices.ContainsFunc(known.Policy.Checks, func(c policy.Check) bool { return c.Fix != "" }), "Run their fix commands, which rewrite files?", &opts.Fix},
		{true, "Run the tests?", &tests},
	} {
		if !step.applies {
			continue
		}
		if *step.answer, err = ui.Confirm(ctx, step.question, *step.answer); err != nil {
			return err
		}
	}
	engines, err := ui.Ask(ctx, "Who reviews? Name an engine or 'both'; Enter for the other one:", "")
	switch {
	case err != nil:
		return err
	case engines == "both":
		c.Dual = true
	case engines != "":
		c.Reviewer = engines
	}
	opts.SkipChecks, opts.SkipTests, opts.Review = !checks, !tests, c.options()

	if scope == nil {
		return runAndPrint(ctx, ui, g, c.jsonFlag, opts)
	}
	jobs, err := pipeline.RunUnrecorded(ctx, g, opts)
	for _, job := range jobs {
		report.Job(ui.Err, job)
		report.Tail(ui.Err, job)
		if err == nil && !job.Passed() {
			err = exitMustChange
		}
	}
	if err != nil {
		return err
	}
	return c.review(ctx, ui, g, scope)
}

// askScope returns nil for the branch's commits.
func askScope(ctx context.Context, ui *console.Console) (*reviewing.Scope, error) {
	for {
		answer, err := ui.Ask(ctx, "Review the branch, or get advice on the worktree or all files? [branch]", "branch")
		answer = strings.ToLower(answer)
		switch {
		case err != nil || strings.HasPrefix("branch", answer):
			return nil, err
		case strings.HasPrefix("worktree", answer):
			return &reviewing.Scope{Uncommitted: true}, nil
		case strings.HasPrefix("all", answer):
			return &reviewing.Scope{All: true}, nil
		}
	}
}
