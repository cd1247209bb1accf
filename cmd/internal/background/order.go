package background

import (
	"context"
	"errors"
	"reflect"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// order is what a run is to do. Equal orders on one commit share one run.
type order struct {
	Root    string           `json:"root"` // the work tree, for a run in place
	Request gate.Request     `json:"request"`
	Options pipeline.Options `json:"options"`
}

func newOrder(g *gate.Gate, request gate.Request, opts pipeline.Options) order {
	o := order{Request: request, Options: opts}
	if g.Commit() == g.Repo().Head.Commit {
		o.Request.Rev = "" // however it was named
		if !request.Isolated {
			o.Root = g.Repo().Root
		}
	}
	return o
}

func (o order) equal(other order) bool { return reflect.DeepEqual(o, other) }

// Result is what pipeline.Run returned in the background.
type Result struct {
	Run   pipeline.Result `json:"run"`
	Error string          `json:"error"`
}

// Err is the step that gave no result, if there was one.
func (r Result) Err() error {
	if r.Error == "" {
		return nil
	}
	return errors.New(r.Error)
}

func (o order) carryOut(ctx context.Context, ui *console.Console, commit string) (pipeline.Result, error) {
	g, err := gate.Open(ctx, ui, o.Request)
	if err != nil {
		return pipeline.Result{}, err
	}
	defer g.Close()
	if g.Commit() != commit {
		return pipeline.Result{}, hint.Errorf("the branch moved on from %s as the run started", record.Short(commit)).
			Next("Run it again")
	}
	return pipeline.Run(ctx, g, o.Options)
}

// recheck keeps an old yes from being repeated after its evidence has gone.
func (o order) recheck(ctx context.Context, ui *console.Console, commit string) (verdict.Decision, error) {
	o.Request.Rev, o.Request.Isolated = commit, true
	g, err := gate.Open(ctx, ui, o.Request)
	if err != nil {
		return verdict.Decision{}, err
	}
	defer g.Close()
	return g.Check(ctx)
}
