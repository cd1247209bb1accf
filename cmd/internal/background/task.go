package background

import (
	"context"
	"errors"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/fix"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/land"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// Task is what a run is to do: one of its parts is set. Equal tasks on one commit share one run.
type Task struct {
	Request gate.Request      `json:"request"` // the commit that the run is filed under
	Run     *pipeline.Options `json:"run,omitempty"`
	Land    *land.Request     `json:"land,omitempty"`
	Fix     *fix.Request      `json:"fix,omitempty"`

	// Root is the work tree, for a task that depends on it. Start sets it.
	Root string `json:"root"`
}

// normal makes tasks that mean the same equal.
func (t Task) normal(g *gate.Gate) Task {
	if g.Commit() == g.Repo().Head.Commit {
		t.Request.Rev = "" // however it was named
		if !t.Request.Isolated || t.Run == nil {
			t.Root = g.Repo().Root
		}
	}
	return t
}

// Result is what the task gave.
type Result struct {
	Run   pipeline.Result `json:"run"`
	Land  *land.Result    `json:"land,omitempty"`
	Fix   *fix.Result     `json:"fix,omitempty"`
	Error string          `json:"error"`
}

// Err is the step that gave no result, if there was one.
func (r Result) Err() error {
	if r.Error == "" {
		return nil
	}
	return errors.New(r.Error)
}

func (t Task) carryOut(ctx context.Context, ui *console.Console, commit string) (result Result, err error) {
	g, err := gate.Open(ctx, ui, t.Request)
	if err != nil {
		return result, err
	}
	defer g.Close()
	switch {
	case g.Commit() != commit:
		err = hint.Errorf("the branch moved on from %s as the run started", record.Short(commit)).Next("Run it again")
	case t.Fix != nil:
		result.Fix = new(fix.Result)
		*result.Fix, err = fix.Fix(ctx, ui, *t.Fix)
	case t.Land != nil:
		var landed land.Result
		if landed, err = land.Land(ctx, ui, *t.Land); err == nil {
			result.Land = &landed
		}
	default:
		result.Run, err = pipeline.Run(ctx, g, *t.Run)
	}
	return result, err
}

// recheck keeps an old yes from being repeated after its evidence has gone.
func (t Task) recheck(ctx context.Context, ui *console.Console, commit string) (verdict.Decision, error) {
	t.Request.Rev, t.Request.Isolated = commit, true
	g, err := gate.Open(ctx, ui, t.Request)
	if err != nil {
		return verdict.Decision{}, err
	}
	defer g.Close()
	return g.Check(ctx)
}
