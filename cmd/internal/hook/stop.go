package hook

import (
	"context"
	"errors"

	"example.com/git-twoengines/cmd/internal/session"
	"example.com/git-twoengines/notes/git"
)

// stopping is the backstop: Codex can lose a slow tool hook's reply, and any builder can ignore one.
func (c *call) stopping(ctx context.Context, p *place) error {
	if !p.mode().On() {
		return nil
	}
	err := c.settle(ctx, p)
	for _, root := range p.roots() {
		if t := p.Trees[root]; root == p.Root || t.Left && !t.Work.unsettled() {
			continue
		}
		if there := c.visit(ctx, root); there != nil && there.Root == root {
			err = errors.Join(err, c.settle(ctx, there))
		}
	}
	if !c.refuse {
		return err
	}
	return errors.Join(err, p.update(ctx, func(w *watch) { w.Stops++ }), p.add(ctx, session.Event{Kind: session.Stop}))
}

// unsettled leaves out a review that gave no verdict: an outage is not paid for at every stop.
func (w work) unsettled() bool {
	return w.Commit != "" && (w.Outcome == "" || w.Outcome == session.Findings)
}

func (c *call) settle(ctx context.Context, p *place) error {
	if err := c.catchUp(ctx, p); err != nil {
		return err
	}
	w := p.Trees[p.Root].Work
	if standing, err := p.stands(ctx, w); err != nil || !standing {
		return err
	}
	return c.challenge(ctx, p, w)
}

// stands reports whether unsettled work is still the tip of HEAD or of its branch.
func (p *place) stands(ctx context.Context, w work) (bool, error) {
	if !w.unsettled() || w.Commit == p.Head.Commit || w.Branch == "" {
		return w.unsettled() && w.Commit == p.Head.Commit, nil
	}
	refs, err := git.RefsIn(ctx, p.Root, git.BranchRef(w.Branch))
	return git.FindRef(refs, git.BranchRef(w.Branch)).ID == w.Commit, err
}
