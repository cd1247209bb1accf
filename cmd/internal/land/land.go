// Package land puts many branches on a target that keeps moving, for one test
// run and one small review. Calls in one clone join a queue, and whoever holds
// its lock serves all who wait.
package land

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// Request says what to land, and where.
type Request struct {
	Dir      string   // empty means where the user called us
	Branches []string // none means the current one
	Into     string
	NoPush   bool
	Test     pipeline.TestOptions
	Review   reviewing.Options
}

// State is how far a branch is.
type State string

// The states. A branch ends in one of the last three.
const (
	Waiting    State = "waiting"
	Stacking   State = "rebasing"
	Gating     State = "testing and reviewing"
	Searching  State = "looking for the branch at fault"
	Publishing State = "moving the target"
	Landed     State = "landed"
	MustChange State = "must change"
	Failed     State = "failed"
)

// Branch is one branch on its way, or what became of it.
type Branch struct {
	Name   string `json:"name"`
	Commit string `json:"commit"`
	State  State  `json:"state"`
	// LandedAs is its last commit on the target. It is empty if the target had all of its work already.
	LandedAs string `json:"landed_as,omitempty"`
	Moved    bool   `json:"moved"` // the local branch went from Commit to LandedAs

	Onto      string            `json:"onto,omitempty"` // what its rebased form stands on, if that failed
	Conflicts []string          `json:"conflicts,omitempty"`
	Decision  *verdict.Decision `json:"decision,omitempty"` // the no, on the branch or on its rebased form
	Jobs      []pipeline.Job    `json:"jobs,omitempty"`     // the tests and checks that failed
	Error     string            `json:"error,omitempty"`
	Notices   []string          `json:"notices,omitempty"`
}

func (b *Branch) done() bool { return b.State == Landed || b.State == MustChange || b.State == Failed }

func (b *Branch) fail(err error) { b.State, b.Error = Failed, hint.Text(err) }

// refuse ends the branch with what a run on it, or on its rebased form, gave.
func (b *Branch) refuse(run pipeline.Result, err error) {
	b.State = Failed
	if err != nil {
		b.fail(err)
	}
	if run.Decision.NeedsChange() {
		b.State = MustChange
	}
	if err == nil || b.State == MustChange {
		b.Decision = &run.Decision
	}
	b.Jobs = slices.DeleteFunc(slices.Clone(run.Jobs), pipeline.Job.Passed)
}

// Result is what became of each branch, in the order given.
type Result struct {
	OK       bool     `json:"ok"`
	Target   string   `json:"target"`
	Remote   string   `json:"remote"` // empty if only the local target was to move
	Branches []Branch `json:"branches"`
}

// NeedsChange reports whether the code of some branch must change.
func (r Result) NeedsChange() bool {
	return slices.ContainsFunc(r.Branches, func(b Branch) bool { return b.State == MustChange })
}

// Upstream names the target as git rebase needs it.
func (r Result) Upstream() string { return path.Join(r.Remote, r.Target) }

// Land has each branch reviewed if it lacks that, joins the queue, and returns
// when each has landed or was left out.
func Land(ctx context.Context, ui *console.Console, req Request) (Result, error) {
	g, err := gate.Open(ctx, ui, gate.Request{Dir: req.Dir, Into: req.Into, Isolated: true, AnyHead: len(req.Branches) > 0})
	if err != nil {
		return Result{}, err
	}
	defer g.Close()
	if len(req.Branches) == 0 {
		if err := gate.RefuseUnfinished(ctx, g); err != nil {
			return Result{}, err
		}
	}
	t, err := newTicket(g, req)
	if err != nil {
		return Result{}, err
	}
	leave, err := t.announce(ctx, g.Repo().CommonDir)
	if err != nil {
		return Result{}, err
	}
	defer leave()
	if t.Route.Remote != "" {
		// The newest policy and signers decide what a branch lacks. A failure shows when the queue fetches again.
		_ = g.Repo().FetchBranch(ctx, t.Route.Remote, t.Route.Target)
	}
	if err := gate.AskRemotes(ctx, g); err != nil {
		return Result{}, err
	}
	if err := reviewEach(ctx, g, t); err != nil {
		return Result{}, err
	}
	if !t.done() {
		if t, err = takeTurn(ctx, g, t); err != nil {
			return Result{}, err
		}
	}
	result := Result{OK: true, Target: t.Route.Target, Remote: t.Route.Remote}
	for _, e := range t.Entries {
		if e.Local {
			e.Follow(ctx, g.Repo(), t.Route.Target)
		}
		rememberRefused(ctx, g.Repo().CommonDir, e.Branch)
		result.Branches = append(result.Branches, e.Branch)
		result.OK = result.OK && e.State == Landed
	}
	return result, nil
}

// Follow moves the user's branch to its landed commit, where nothing of theirs is in the way.
func (b *Branch) Follow(ctx context.Context, repo *git.Repo, target string) {
	if b.Name == target || b.LandedAs == "" || b.LandedAs == b.Commit {
		return
	}
	err := repo.MoveBranch(context.WithoutCancel(ctx), b.Name, b.LandedAs, b.Commit, reflogReason)
	b.Moved = err == nil
	if b.Moved {
		return
	}
	next := "to catch up there"
	if errors.As(err, &git.IgnoredInTheWayError{}) {
		next = "move that aside, and then catch up there"
	}
	b.Notices = append(b.Notices, fmt.Sprintf("%s stays where it is, because %v; %s: git rebase --autostash %s",
		b.Name, err, next, record.Short(b.LandedAs)))
}

const reflogReason = "twoengines land"
