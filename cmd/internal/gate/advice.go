package gate

import (
	"context"
	"errors"
	"fmt"

	"example.com/git-twoengines/cmd/internal/report"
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

func (g *Gate) draftAdvice(ctx context.Context, c *verdict.Case, opts ReviewOptions, scope Scope) (inquiry, error) {
	if g.Repo.Root == "" {
		return inquiry{}, hint.Errorf("this review reads the work tree, and there is none here").
			Next("Run it in a checkout")
	}
	if scope.Plan != "" {
		rules, err := g.projectRules(c)
		if err != nil {
			return inquiry{}, err
		}
		prompts, err := prompt.Plan(scope.Plan, rules)
		return inquiry{scope: "the plan", prompts: prompts}, err
	}
	q, from := inquiry{scope: "the whole tree", promptFile: g.setting(opts.Prompt, "prompt")}, ""
	if scope.Uncommitted {
		q.scope, from = "the uncommitted changes", g.Repo.Head.Commit
	}
	if len(scope.Paths) > 0 {
		q.scope += fmt.Sprintf(" under %q", scope.Paths)
	}
	tree, err := g.Repo.SnapshotWorkTree(ctx)
	if err != nil {
		return q, err
	}
	if q.diff, err = g.readPatch(ctx, c.Policy.Review, from, tree, scope.Paths...); err != nil {
		return q, err
	}
	if len(q.diff.Files)+len(q.diff.Binary) == 0 {
		return q, hint.Errorf("there is nothing to review in %s", q.scope).
			Next("For committed work: git twoengines review")
	}
	q.prompts, err = g.buildPrompts(c, opts, prompt.Input{Scope: q.scope, Patch: q.diff})
	return q, err
}

// AdvicePrompts returns what Advise would send.
func (g *Gate) AdvicePrompts(ctx context.Context, opts ReviewOptions, scope Scope) (prompt.Set, error) {
	c, err := g.Case()
	if err != nil {
		return nil, err
	}
	q, err := g.draftAdvice(ctx, c, opts, scope)
	return q.prompts, err
}

// Advise reviews something that is not a commit. The report is kept locally;
// nothing is recorded and nothing is withdrawn.
func (g *Gate) Advise(ctx context.Context, opts ReviewOptions, scope Scope) (report.Review, error) {
	c, err := g.Case()
	if err != nil {
		return report.Review{}, err
	}
	q, err := g.draftAdvice(ctx, c, opts, scope)
	if err != nil {
		return report.Review{}, err
	}
	builders, err := g.builders(ctx, c, opts, nil)
	if err != nil {
		return report.Review{}, err
	}
	if q.panel, err = g.choosePanel(ctx, c.Policy.Review, opts, builders); err != nil {
		return report.Review{}, err
	}
	opts.readOnly = true // these are the user's own files
	if q.reviewers, _, err = g.seat(q.panel, opts); err != nil {
		return report.Review{}, err
	}
	if err := g.ensureWritable(ctx); err != nil {
		return report.Review{}, err
	}
	result, took, err := g.ask(ctx, q, g.Repo.Root)
	if err != nil {
		return report.Review{}, err
	}
	summary := q.summarise(result, verdict.Settle(verdict.Memory{}, result.Findings), took)
	file, err := g.createDated("reports", "*.md")
	if err != nil {
		return summary, err
	}
	summary.ReportFile = file.Name()
	_, err = fmt.Fprintf(file, "Advice on %s at %s\n\n%s", display.Line(q.scope), record.Short(g.Question.Commit), q.fullReport(result))
	return summary, errors.Join(err, file.Close())
}

// Consult puts a question about no code to the engine that would review opts.Builder.
func (g *Gate) Consult(ctx context.Context, opts ReviewOptions, prompt, schema string) (engine.Reply, error) {
	c, err := g.Case()
	if err != nil {
		return engine.Reply{}, err
	}
	p, err := g.choosePanel(ctx, c.Policy.Review, opts, splitNames(opts.Builder))
	if err != nil {
		return engine.Reply{}, err
	}
	p.engines, opts.readOnly = p.engines[:1], true
	seated, _, err := g.seat(p, opts)
	if err != nil {
		return engine.Reply{}, err
	}
	empty, remove, err := scratch.Dir()
	if err != nil {
		return engine.Reply{}, err
	}
	defer remove()
	return seated[0].Engine.Ask(ctx, engine.Request{Prompt: prompt, Schema: schema, Dir: empty})
}
