package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/runner/review"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/report"
)

// inquiry is a question that is ready for the engines, whether evidence or advice.
type inquiry struct {
	panel
	scope      string
	diff       patch.Patch
	prompts    prompt.Set
	promptFile string
	reviewers  []review.Reviewer
	sandbox    string
}

// reviewPlan is an inquiry whose answer becomes evidence.
type reviewPlan struct {
	inquiry
	base, tree   string
	messages     []git.Message
	memory       verdict.Memory
	excludeRules []string
	ownRules     bool
	replaces     []string
	shortfall    *verdict.Problem
}

// Review has the range reviewed, all of it, and records the verdict.
func (g *Gate) Review(ctx context.Context, opts ReviewOptions) (report.Review, error) {
	c, err := g.withdrawAccept(ctx, opts)
	if err != nil {
		return report.Review{}, err
	}
	w, err := g.inspectFirst(ctx)
	if err != nil {
		return report.Review{}, err
	}
	plan, err := g.planReview(ctx, c, opts, c.MergeBase())
	if err != nil {
		return report.Review{}, err
	}
	return g.runReview(ctx, plan, w, nil)
}

// inspectFirst opens the user's work tree if the run is in place, so that dirt
// is refused before anything else is asked. Otherwise it returns nil.
func (g *Gate) inspectFirst(ctx context.Context) (*workspace, error) {
	if !g.inPlace() {
		return nil, nil // a private checkout is opened only when it is needed
	}
	return g.openWorkspace(ctx, false)
}

// ReviewPrompts returns what Review would send. It changes nothing.
func (g *Gate) ReviewPrompts(ctx context.Context, opts ReviewOptions) (prompt.Set, error) {
	c, err := g.Case()
	if err != nil {
		return nil, err
	}
	plan, err := g.draftReview(ctx, c, opts, c.MergeBase())
	if err != nil {
		return nil, err
	}
	return plan.prompts, nil
}

func (g *Gate) withdrawAccept(ctx context.Context, opts ReviewOptions) (*verdict.Case, error) {
	return g.withdraw(ctx, record.Record{Kind: record.KindReview, Review: &record.Review{}},
		func(c *verdict.Case) []record.Record { return c.Accepts(splitNames(opts.Reviewer)) })
}

// draftReview writes the prompts for base..commit; a requested base wins over the given one.
func (g *Gate) draftReview(ctx context.Context, c *verdict.Case, opts ReviewOptions, base string) (*reviewPlan, error) {
	var err error
	if g.request.Base != "" {
		if base, err = g.resolveBase(ctx); err != nil {
			return nil, err
		}
		if base == c.Commit {
			return nil, fmt.Errorf("the range is empty: --base %s already holds the commit\nName an earlier base", g.request.Base)
		}
	}
	if problem := c.RangeProblem(); problem != nil && (g.request.Base == "" || !c.Landed()) {
		return nil, problem
	}
	if problem := c.PolicyProblem(); problem != nil {
		return nil, problem
	}
	plan := &reviewPlan{base: base, tree: c.Head.Tree, replaces: c.Damaged(), ownRules: c.Source == verdict.WaivedPolicy}
	plan.scope, plan.promptFile = report.Span(base, c.Commit), g.setting(opts.Prompt, "prompt")
	if plan.diff, err = g.readPatch(ctx, c.Policy.Review, base, c.Commit); err != nil {
		return nil, err
	}
	if len(plan.diff.Excluded) > 0 {
		plan.excludeRules = c.Policy.Review.Exclude
	}
	if plan.messages, err = g.Repo.Messages(ctx, git.Between(c.Commit, base)...); err != nil {
		return nil, err
	}
	if plan.memory, err = g.remember(ctx, c); err != nil {
		return nil, err
	}
	plan.memory.Findings = slices.DeleteFunc(plan.memory.Findings, func(f verdict.Standing) bool { return g.abandoned(c, f) })
	in := prompt.Input{Scope: "the commits " + plan.scope, Patch: plan.diff}
	for _, message := range slices.Backward(plan.messages) {
		in.Messages = append(in.Messages, prompt.Message{ID: record.Short(message.Commit), Text: message.Text})
	}
	for _, finding := range plan.memory.Findings {
		if finding.Open() {
			in.Open = append(in.Open, finding.Finding)
		} else {
			in.Waived = append(in.Waived, finding.Finding)
		}
	}
	if plan.prompts, err = g.buildPrompts(c, opts, in); err != nil {
		return nil, err
	}
	return plan, g.History.Err()
}

func (g *Gate) remember(ctx context.Context, c *verdict.Case) (verdict.Memory, error) {
	former, err := g.former(ctx)
	if err != nil {
		return verdict.Memory{}, err
	}
	memory := c.Remember(former)
	return memory, g.History.Err()
}

// abandoned spots a waived finding on a file that only rewritten history
// changed. Restating it would publish words about work that was dropped.
func (g *Gate) abandoned(c *verdict.Case, f verdict.Standing) bool {
	if f.Open() || f.Pinned || slices.ContainsFunc(c.Commits, func(commit verdict.Commit) bool { return commit.ID == f.Commit }) {
		return false
	}
	return slices.Contains(g.History.Changed(f.Commit, c.Commit), f.File) && !slices.Contains(g.History.Changed(c.MergeBase(), c.Commit), f.File)
}

func (g *Gate) planReview(ctx context.Context, c *verdict.Case, opts ReviewOptions, base string) (*reviewPlan, error) {
	plan, err := g.draftReview(ctx, c, opts, base)
	if err != nil {
		return nil, err
	}
	// An early base takes in commits that have landed; who wrote those does not matter.
	brought := make(map[string]bool, len(c.Commits))
	for _, commit := range c.Commits {
		brought[commit.ID] = true
	}
	messages := slices.DeleteFunc(slices.Clone(plan.messages), func(m git.Message) bool { return !c.Landed() && !brought[m.Commit] })
	builders, err := g.builders(c, opts, messages)
	if err != nil {
		return nil, err
	}
	if plan.panel, err = g.choosePanel(ctx, c.Policy.Review, opts, builders); err != nil {
		return nil, err
	}
	if err := plan.refuseUseless(c.Policy.Review); err != nil {
		return nil, err
	}
	if plan.reviewers, plan.sandbox, err = g.seat(plan.panel, opts); err != nil {
		return nil, err
	}
	if !c.Landed() {
		plan.shortfall = c.WouldNotCover(plan.base, plan.engines, plan.builders)
	}
	if plan.shortfall != nil {
		g.console.Notef("warning: this review will not be enough to merge: %s", plan.shortfall.What)
	}
	return plan, errors.Join(g.History.Err(), g.ensureWritable(ctx), g.canSign())
}

// ask puts the inquiry to the engines.
func (g *Gate) ask(ctx context.Context, q inquiry, dir string) (review.Result, time.Duration, error) {
	request := review.Request{Prompts: q.prompts, Reviewers: q.reviewers, Dir: dir}
	least, most := review.Calls(request)
	calls := report.Count(least, "call")
	if most > least {
		calls = fmt.Sprintf("%d to %d calls", least, most)
	}
	g.console.Notef("review: %s to read %s in %s: %s", strings.Join(q.engines, " and "), q.scope, report.Count(len(q.prompts), "part"), calls)
	step := g.console.Start("review", "waiting for the answer")
	defer step.Done()
	request.Progress = step.Update
	began := time.Now()
	result, err := review.Run(ctx, request)
	if err != nil {
		err = fmt.Errorf("no verdict: %w", err)
	}
	return result, time.Since(began), err
}

// runReview reviews in w, or in a private checkout if w is nil or the reviewer
// may write. If tests share w, it looks at the files only once quiet is closed.
func (g *Gate) runReview(ctx context.Context, plan *reviewPlan, w *workspace, quiet <-chan struct{}) (report.Review, error) {
	if w == nil || plan.sandbox != "" {
		var err error
		if w, err = g.openWorkspace(ctx, true); err != nil {
			return report.Review{}, err
		}
		defer w.release()
	}
	result, took, askErr := g.ask(ctx, plan.inquiry, w.dir)
	if askErr != nil && len(result.Findings) == 0 {
		return report.Review{}, askErr
	}
	if quiet != nil && !w.private {
		<-quiet
	}
	// The answer is paid for, so a failed test no longer cancels anything.
	ctx = context.WithoutCancel(ctx)
	if err := w.verify(ctx); err != nil {
		return report.Review{}, errors.Join(err, askErr)
	}
	if askErr != nil {
		return report.Review{}, errors.Join(askErr, g.recordUnfinished(ctx, plan, result))
	}
	summary, err := g.recordReview(ctx, plan, result, took)
	if err != nil {
		err = g.unrecorded(err, func(p report.Printer) { p.Review(summary) })
	}
	return summary, err
}
