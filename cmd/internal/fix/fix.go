// Package fix takes a refused commit to an accepted one without a person: it hands
// what failed to the builder, commits its change, and runs the gate again.
package fix

import (
	"context"
	"errors"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/notes/checkout"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/record"
)

// Request says what to fix, and for how long to try.
type Request struct {
	Dir    string // empty means where the user called us
	Branch string // empty means the current one
	Into   string
	Fixer  string // empty means the engine that built the work
	Rounds int
	Budget string // US dollars for the whole loop
	Land   bool
	Test   pipeline.TestOptions
	Review reviewing.Options

	rebased bool // Branch is the rebased form that a landing refused
}

// loop is one call of Fix.
type loop struct {
	Request
	Result
	start    *gate.Gate // the user's commit
	progress *progress
	budget   float64
	checkout *checkout.Checkout // the fixer's; nil until it is needed
	// heard means that a reply was answered in this call. Whoever calls after that has decided that the code is to change.
	heard bool
}

// Fix runs the loop. With an error, the Result is filled in as far as it got.
func Fix(ctx context.Context, ui *console.Console, req Request) (Result, error) {
	began := time.Now()
	g, err := gate.Open(ctx, ui, gate.Request{Dir: req.Dir, Rev: req.Branch, Into: req.Into, Isolated: true})
	if err != nil {
		return Result{}, err
	}
	defer g.Close()
	if req.Branch == "" {
		if err := gate.RefuseUnfinished(ctx, g); err != nil {
			return Result{}, err
		}
	}
	l := &loop{Request: req, start: g}
	l.Result = Result{Stopped: Blocked, Findings: []Finding{}, Commits: []string{}, Discarded: []string{}, Costs: []record.Usage{}}
	if name, local := strings.CutPrefix(g.Ref(), git.BranchRef("")); local {
		l.Result.Branch = name
	}
	if l.budget, err = settings.ParseBudget(req.Budget); err != nil {
		return Result{}, err
	}
	if err := l.chooseFixer(ctx); err != nil {
		return Result{}, err
	}
	release, err := g.Lock(ctx, "fix-"+g.Commit(), "another fix of this commit")
	if err != nil {
		return Result{}, err
	}
	defer release()
	if l.progress, err = loadProgress(g); err != nil {
		return Result{}, err
	}

	err = l.run(ctx)
	if l.checkout != nil {
		l.checkout.Release()
	}
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	l.Failures = append([]pipeline.Job{}, l.progress.Failures...)
	err = errors.Join(err, l.moveBranch(ctx))
	if err == nil && req.Land && l.Stopped == Accepted {
		err = l.land(ctx)
	}
	l.Took = time.Since(began)
	return l.Result, err
}

// open pins a commit of the loop.
func (l *loop) open(ctx context.Context, commit string) (*gate.Gate, error) {
	request := l.start.Request()
	if commit != l.start.Commit() {
		request.Rev = commit
	}
	return gate.OpenAt(ctx, l.start.Console(), request, commit)
}
