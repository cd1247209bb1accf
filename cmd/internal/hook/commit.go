package hook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/authorship"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/session"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/loop"
	"example.com/git-twoengines/verdict/record"
)

// claim records the builder's commits of the window, and makes the last of them
// the session's work in this work tree. It returns the zero work if there is none.
func (c *call) claim(ctx context.Context, p *place, since window) (work, error) {
	g, err := c.open(ctx, p.WorktreePaths, "")
	if err != nil {
		return work{}, err
	}
	defer g.Close()
	made, err := madeIn(ctx, c, g, p, since)
	if err != nil || len(made) == 0 {
		return work{}, err
	}
	own, err := authorship.Attribute(ctx, g, c.Engine, made)
	if err != nil || len(own) == 0 {
		return work{}, err
	}
	next := work{Commit: own[len(own)-1], Branch: p.Head.Branch}
	if next.Commit != p.Head.Commit {
		holders, err := g.Repo().RefsContaining(ctx, next.Commit)
		if err != nil || len(holders) == 0 {
			return work{}, err // the same command threw it away again
		}
		if !slices.Contains(holders, git.BranchRef(next.Branch)) {
			next.Branch = strings.TrimPrefix(holders[0], git.BranchRef(""))
		}
	}
	if parents := g.History().Commit(own[0]).Parents; len(parents) > 0 {
		next.Base = parents[0]
	}
	last := p.Trees[p.Root].Work
	sameLine := last.Commit != "" && last.Branch == next.Branch
	amended := sameLine && !g.History().IsAncestor(last.Commit, next.Commit)
	open := sameLine && last.Outcome != session.Pass
	if amended || open || last.Commit == next.Base && sameLine {
		next.Base = last.Base
	}
	next.Round = loop.NextRound(last.Round, open, amended)
	return next, errors.Join(g.History().Err(), p.setWork(ctx, func(w *work) { *w = next }))
}

func (p *place) setWork(ctx context.Context, change func(*work)) error {
	return p.update(ctx, func(w *watch) {
		if t := w.Trees[p.Root]; t != nil {
			change(&t.Work)
		}
	})
}

// openWork pins the work by its branch where it can, whose reflog leads to the earlier rounds.
func (c *call) openWork(ctx context.Context, p *place, w work) (*gate.Gate, error) {
	if w.Commit != p.Head.Commit && w.Branch != "" {
		if g, err := c.open(ctx, p.WorktreePaths, w.Branch); err == nil && g.Commit() == w.Commit {
			return g, nil
		} else if err == nil {
			g.Close()
		}
	}
	return c.open(ctx, p.WorktreePaths, w.Commit)
}

// challenge has the work reviewed, unless it was, and tells the builder what follows.
func (c *call) challenge(ctx context.Context, p *place, w work) error {
	g, err := c.openWork(ctx, p, w)
	if err != nil {
		return err
	}
	defer g.Close()
	result, noVerdict := pipeline.Challenge(ctx, g, c.Engine, w.Base, c.Review)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	entry := reviewed(session.Commit, result, noVerdict)
	entry.Commit, entry.Branch, entry.Round = w.Commit, w.Branch, w.Round
	messages, err := g.Repo().Messages(ctx, git.Between(w.Commit, g.History().Commit(w.Commit).Parents...)...)
	if err != nil {
		return err
	}
	entry.Subject = firstLine(messages[0].Text)

	news := result.Review != nil
	err = p.setWork(ctx, func(now *work) {
		if now.Commit == w.Commit {
			news, now.Outcome = news || now.Outcome == "", entry.Outcome
		}
	})
	if err == nil && news {
		err = p.add(ctx, entry)
	}
	if noVerdict != nil {
		c.noVerdict("commit "+record.Short(w.Commit), noVerdict)
		c.tell("The commit was made. Carry on, and tell the person that it cannot merge until git twoengines run gets a verdict.")
		return err
	}
	holders, holdersErr := g.Repo().RefsContaining(ctx, w.Commit)
	shared := slices.ContainsFunc(holders, func(ref string) bool { return strings.HasPrefix(ref, "refs/remotes/") })
	conclude(c, p, w, result, shared)
	return errors.Join(err, holdersErr)
}

func conclude(c *call, p *place, w work, result pipeline.Standing, shared bool) {
	what := "Commit " + record.Short(w.Commit)
	if agent, _ := git.FindWorktree(c.Dir); w.Commit != p.Head.Commit || agent.Root != p.Root {
		what += fmt.Sprintf(" (branch %q in %q)", w.Branch, p.Root)
	}
	state := loop.State{Mode: p.mode(), Blocking: len(result.Open), Upheld: result.Upheld, Round: w.Round}
	if c.Name == stop {
		state.Stops = p.Stops
	}
	step := state.Next()
	if step == loop.Proceed {
		if !c.refuse || c.Name != stop {
			c.tell(fmt.Sprintf("%s was made, and passed review in round %d.", what, w.Round) + describe(result))
		}
		return
	}
	found := fmt.Sprintf("%s was made, and has %s after review round %d.", what, blocking(result), w.Round)
	switch step {
	case loop.SendBack:
		c.refuseWith(found + describe(result) + "\n\n" + fixAdvice(shared, result.MayReply))
	case loop.Disputed:
		found += " The reviewer has heard the builder's reply and upheld what it found, so the person must decide."
	case loop.RoundsOut:
		found += fmt.Sprintf(" Its %d rounds are used up.", loop.MaxRounds)
	case loop.StopsOut:
		found += fmt.Sprintf(" The builder was already kept from stopping %d times.", loop.MaxStops)
	}
	if step != loop.SendBack {
		c.tell(found + describe(result) + "\n\nYou may go on, but the commit cannot merge like this. Tell the person what is open.")
	}
	c.notify(found + " See git twoengines show " + record.Short(w.Commit))
}
