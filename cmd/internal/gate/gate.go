// Package gate pins one commit and the branch it would land on. It checks the
// commit, records evidence on it and merges it.
package gate

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/history"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
)

// Request says which commit to gate, and for which branch.
type Request struct {
	Dir  string // empty means where the user called us
	Rev  string // empty means HEAD
	Into string // empty means the target
	Base string // where a review starts; on the target itself with no remote, also the landed tip
	// Isolated keeps the user's work tree out of it: runs get a private
	// checkout, and uncommitted changes are no obstacle.
	Isolated bool
	// IntoCurrent makes the checked-out branch the target, as for `merge <branch>`.
	IntoCurrent bool
	// AnyHead is for commands that read a range: HEAD may then be unborn.
	AnyHead bool
	// Unsigned is for a run whose results another will sign, so no key is asked for.
	Unsigned bool
}

// Gate is one commit on its way to one branch. Neither changes once it is open.
// It caches what it reads, so each goroutine needs a Copy of its own.
type Gate struct {
	ctx      context.Context // for what is worked out on first use
	repo     *git.Repo
	history  *history.History
	console  *console.Console
	identity func() (string, error)
	recorder *Recorder // made on first use

	request         Request
	target          Target
	question        verdict.Question
	ref             string // the ref that names the commit, if any
	notFor          string // a branch on whose history our records have no bearing
	usualTip        string // the usual target's landed tip, if this is another target
	landedElsewhere bool
	isolate         bool // the policy leaves the user's work tree out
}

// Repo, History and Console are what the gate works with.
func (g *Gate) Repo() *git.Repo           { return g.repo }
func (g *Gate) History() *history.History { return g.history }
func (g *Gate) Console() *console.Console { return g.console }

// Request, Target, Question, Commit and Ref are what the gate is about.
func (g *Gate) Request() Request           { return g.request }
func (g *Gate) Target() Target             { return g.target }
func (g *Gate) Question() verdict.Question { return g.question }
func (g *Gate) Commit() string             { return g.question.Commit }
func (g *Gate) Ref() string                { return g.ref }

// Copy returns the same gate for another goroutine. Only the original is closed.
func (g *Gate) Copy() *Gate {
	other := *g
	other.history, other.recorder = g.history.Copy(), nil
	return &other
}

// WithBase returns the gate as if its request had named base.
func (g *Gate) WithBase(base string) *Gate {
	other := g.Copy()
	other.request.Base = base
	return other
}

// WithLandedTip returns the gate for a target whose landed history ends at tip.
func (g *Gate) WithLandedTip(tip string) *Gate {
	other := g.Copy()
	other.question.Tip, other.question.Local = tip, tip
	return other
}

// WithLandedBase is WithLandedTip for where the commit leaves base.
func (g *Gate) WithLandedBase(ctx context.Context, base string) *Gate {
	other := g.Copy()
	other.question = withAssumedTip(ctx, g.WithBase(base))
	return other
}

// Open pins the commit. Call Close when done.
func Open(ctx context.Context, ui *console.Console, req Request) (*Gate, error) {
	g := &Gate{ctx: ctx, request: req, console: ui}
	var refs []git.Ref
	var group errgroup.Group
	group.Go(func() (err error) {
		refs, err = git.RefsIn(ctx, req.Dir, slices.Concat(notes.RefPatterns(), usualTargets())...)
		return err
	})
	repo, err := git.Open(ctx, req.Dir, git.Options{Scan: !req.Isolated && (req.Rev == "" || req.IntoCurrent)})
	if refsErr := group.Wait(); err != nil {
		return nil, err
	} else if refsErr != nil {
		repo.Close()
		return nil, hint.For(refsErr).
			Next("%s\nIf that is a branch, git reflog <ref> has its last good value", notes.RepairHint)
	}
	g.repo, g.history = repo, history.New(ctx, repo, notes.At(repo, notes.Tips(refs)...))
	g.identity = sync.OnceValues(func() (string, error) { return repo.Identity(ctx) })
	if err := pin(ctx, g, refs); err != nil {
		repo.Close()
		return nil, err
	}
	return g, nil
}

// Close ends the gate's git processes.
func (g *Gate) Close() { g.repo.Close() }

// Case gathers the rules and evidence as last read.
func (g *Gate) Case() (*verdict.Case, error) {
	c := verdict.Open(g.history, g.question)
	return c, g.history.Err()
}

// Reload reads the evidence again.
func (g *Gate) Reload(ctx context.Context) error {
	store, err := notes.Open(ctx, g.repo)
	if err == nil {
		g.history.Use(store)
	}
	return err
}

// PreviousTips lists where the commit's branch pointed before.
func PreviousTips(ctx context.Context, g *Gate) ([]string, error) {
	if g.ref == "" {
		return nil, nil
	}
	return g.repo.PreviousTips(ctx, g.ref, func(id string) bool { return g.question.Tip != "" && g.history.IsAncestor(id, g.question.Tip) })
}
