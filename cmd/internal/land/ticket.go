package land

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/verdict/record"
)

// ticket is one call's place in the queue. Its owner writes it once; from then
// on only the holder of the queue's lock does.
type ticket struct {
	Route   route
	Entries []*entry

	path string
}

// route is where branches go and how they are gated. Tickets with equal routes share a stack.
type route struct {
	Target string
	Remote string // empty if only the local target moves
	Into   string // empty for the usual target
	Test   pipeline.TestOptions
	Review reviewing.Options
}

// entry is a branch in the queue.
type entry struct {
	Branch
	Local    bool // Name is a local branch
	Builders []string
	// Waivers are those of the policy or the review, which hold for this branch alone.
	Waivers []record.Record
}

func (t *ticket) done() bool {
	return !slices.ContainsFunc(t.Entries, func(e *entry) bool { return !e.done() })
}

func (t *ticket) save() error { return state.Write(t.path, t) }

// newTicket pins the branches, so that later commits on them are not landed.
func newTicket(g *gate.Gate, req Request) (*ticket, error) {
	target := g.Target()
	t := &ticket{Route: route{Target: target.Branch, Into: g.Question().Into, Test: req.Test, Review: req.Review}}
	if !req.NoPush {
		t.Route.Remote = target.Remote
	}
	if file := req.Review.Prompt; file != "" {
		t.Route.Review.Prompt, _ = filepath.Abs(file) // another work tree's process may read it
	}
	names := req.Branches
	if len(names) == 0 {
		names = []string{cmp.Or(g.Repo().Head.Branch, "HEAD")}
	}
	for _, name := range names {
		commit, ref, err := gate.Resolve(g.Repo(), name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(t.Entries, func(e *entry) bool { return e.Name == name }) {
			t.Entries = append(t.Entries, &entry{Branch: Branch{Name: name, Commit: commit, State: Waiting}, Local: ref == git.BranchRef(name)})
		}
	}
	return t, nil
}

// open pins a commit for the route's target, and leaves the user's work tree out.
func (r route) open(ctx context.Context, g *gate.Gate, rev string) (*gate.Gate, error) {
	return gate.Open(ctx, g.Console(), r.request(g, rev))
}

func (r route) request(g *gate.Gate, rev string) gate.Request {
	return gate.Request{Dir: g.Request().Dir, Rev: rev, Into: r.Into, Isolated: true}
}
