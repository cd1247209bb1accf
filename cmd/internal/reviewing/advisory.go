package reviewing

import (
	"context"
	"errors"
	"fmt"

	"example.com/git-twoengines/cmd/internal/authorship"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/material"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/runner/scratch"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// Scope is what an advisory review reads. Exactly one of Uncommitted, All and Plan is set.
type Scope struct {
	Uncommitted bool
	All         bool
	Plan        string   // the text of a plan
	Paths       []string // git pathspecs that limit the first two
}

func draftAdvice(ctx context.Context, g *gate.Gate, c *verdict.Case, opts Options, scope Scope) (reviewRequest, error) {
	if g.Repo().Root == "" {
		return reviewRequest{}, hint.Errorf("this review reads the work tree, and there is none here").
			Next("Run it in a checkout")
	}
	if scope.Plan != "" {
		rules, err := projectRules(g, c)
		if err != nil {
			return reviewRequest{}, err
		}
		prompts, err := prompt.Plan(scope.Plan, rules)
		return reviewRequest{scope: "the plan", prompts: prompts}, err
	}
	q, from := reviewRequest{scope: "the whole tree", promptFile: settings.Get(g.Repo().Config, opts.Prompt, "prompt")}, ""
	if scope.Uncommitted {
		q.scope, from = "the uncommitted changes", g.Repo().Head.Commit
	}
	if len(scope.Paths) > 0 {
		q.scope += fmt.Sprintf(" under %q", scope.Paths)
	}
	tree, err := g.Repo().SnapshotWorkTree(ctx)
	if err != nil {
		return q, err
	}
	in, err := readRules(g, c, opts)
	if err != nil {
		return q, err
	}
	reader, err := material.Open(ctx, g.Repo(), c.Policy.Review)
	if err != nil {
		return q, err
	}
	defer reader.Close()
	if in.Patch, err = reader.Compare(ctx, from, tree, scope.Paths...); err != nil {
		return q, err
	}
	if len(in.Patch.Files)+len(in.Patch.Binary) == 0 {
		return q, hint.Errorf("there is nothing to review in %s", q.scope).
			Next("For committed work: git twoengines review")
	}
	in.Scope, q.unseen = q.scope, in.Patch.Unseen
	q.prompts, err = prompt.Build(in)
	return q, err
}

// AdvicePrompts returns what Advise would send.
func AdvicePrompts(ctx context.Context, g *gate.Gate, opts Options, scope Scope) (prompt.Set, error) {
	c, err := g.Case()
	if err != nil {
		return nil, err
	}
	q, err := draftAdvice(ctx, g, c, opts, scope)
	return q.prompts, err
}

// Advise reviews something that is not a commit. The report is kept locally;
// nothing is recorded and nothing is withdrawn.
func Advise(ctx context.Context, g *gate.Gate, opts Options, scope Scope) (Result, error) {
	c, err := g.Case()
	if err != nil {
		return Result{}, err
	}
	q, err := draftAdvice(ctx, g, c, opts, scope)
	if err != nil {
		return Result{}, err
	}
	builders, err := authorship.Builders(g, authorship.Given{Builder: opts.Builder, HookOf: opts.HookOf}, verdict.Authors{})
	if err != nil {
		return Result{}, err
	}
	if q.reviewerSet, err = chooseReviewers(ctx, g, c.Policy.Review, opts, builders); err != nil {
		return Result{}, err
	}
	q.opts.readOnly = true // these are the user's own files
	if err := q.setUp(g); err != nil {
		return Result{}, err
	}
	if err := g.Recorder().Ready(ctx); err != nil {
		return Result{}, err
	}
	result, took, err := askWithFallback(ctx, g, &q, g.Repo().Root)
	if err != nil {
		return Result{}, err
	}
	summary := q.summarise(result, verdict.Settle(verdict.Memory{}, verdict.Said{Raised: result.Findings}), took)
	file, err := state.CreateDated(g.Repo().CommonDir, "reports", "*.md")
	if err != nil {
		return summary, err
	}
	summary.ReportFile = file.Name()
	_, err = fmt.Fprintf(file, "Advice on %s at %s\n\n%s", display.Line(q.scope), record.Short(g.Commit()), q.fullReport(result))
	return summary, errors.Join(err, file.Close())
}

// Consult puts a question about no code to the engine that would review opts.Builder.
func Consult(ctx context.Context, g *gate.Gate, opts Options, prompt, schema string) (engine.Reply, error) {
	c, err := g.Case()
	if err != nil {
		return engine.Reply{}, err
	}
	p, err := chooseReviewers(ctx, g, c.Policy.Review, opts, settings.Names(opts.Builder))
	if err != nil {
		return engine.Reply{}, err
	}
	p.engines, p.opts.readOnly = p.engines[:1], true
	if err := p.setUp(g); err != nil {
		return engine.Reply{}, err
	}
	empty, remove, err := scratch.Dir()
	if err != nil {
		return engine.Reply{}, err
	}
	defer remove()
	return p.reviewers[0].Engine.Ask(ctx, engine.Request{Prompt: prompt, Schema: schema, Dir: empty})
}
