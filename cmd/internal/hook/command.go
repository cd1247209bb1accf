package hook

import (
	"context"
	"errors"
	"slices"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/loop"
)

// beforeTool denies what a builder may not do, and notes that a command starts.
func (c *call) beforeTool(ctx context.Context) error {
	if why := c.forbidden(); why != "" {
		c.refuseWith(why)
		return nil
	}
	if c.Input.Command == "" {
		return nil
	}
	for _, p := range c.places(ctx) {
		// The command itself could not do this from a sandbox that keeps .git read-only.
		if start, ok := c.script.find("twoengines", "session", "start"); ok && p.mode() != loop.Strict {
			mode := loop.Strict
			if slices.Contains(start.args, string(loop.Advise)) {
				mode = loop.Advise
			}
			if err := p.choose(ctx, mode); err != nil {
				return err
			}
		}
		if c.script.changesReview() {
			c.refuseWith(deniedSettings)
			return nil
		}
		if err := p.update(ctx, func(w *watch) {
			t := w.Trees[p.Root]
			if t == nil || t.Left {
				t = p.mark(w)
			} else if last := t.headSnapshot; len(t.Running) == 0 && p.mark(w).differs(last) {
				t.Earlier = last
			}
			t.Running = append(t.Running[max(0, len(t.Running)-maxRunning):], c.ToolUse)
		}); err != nil {
			return err
		}
	}
	return nil
}

// afterCommand reviews what the command committed.
func (c *call) afterCommand(ctx context.Context) (err error) {
	if c.Input.Command == "" {
		return nil
	}
	for _, p := range c.places(ctx) {
		err = errors.Join(err, c.catchUp(ctx, p))
	}
	return err
}

// catchUp ends the event's command, or at a stop all of them, and reviews the
// commits that the builder made meanwhile.
func (c *call) catchUp(ctx context.Context, p *place) error {
	var before, now tree
	if err := p.update(ctx, func(w *watch) {
		if t := w.Trees[p.Root]; t != nil {
			before = *t
		}
		t := p.mark(w)
		t.Earlier, t.Late = headSnapshot{}, c.Name != stop && (before.Late || !before.known())
		t.Running = slices.DeleteFunc(t.Running, func(id string) bool { return c.Name == stop || id == c.ToolUse && !c.Input.Background })
		now = *t
	}); err != nil {
		return err
	}
	since, found := c.windowSince(p, before, now.headSnapshot)
	if !found || p.Head.Commit == "" {
		return nil
	}
	if err := p.readSetting(ctx); err != nil || !p.mode().On() {
		return err
	}
	latest, err := c.claim(ctx, p, since)
	if err != nil || latest.Commit == "" || c.Name == stop {
		return err
	}
	return c.challenge(ctx, p, latest)
}

// places lists the watched work trees that the command may commit in: the agent's own,
// those it names with cd or git -C, and those it was started for.
func (c *call) places(ctx context.Context) (places []*place) {
	const most = 8
	_, starting := c.script.find("twoengines", "session", "start")
	dirs := append([]string{c.Dir}, c.script.dirs(c.Dir)...)
	tried := map[string]bool{}
	for i := 0; i < len(dirs) && len(tried) < most; i++ {
		at, found := git.FindWorktree(dirs[i])
		if !found || tried[at.Root] {
			continue
		}
		tried[at.Root] = true
		if p := c.placeAt(at); starting && c.Name == preTool && p.look(ctx) == nil || p.peek(ctx) {
			places = append(places, p)
			for _, root := range p.roots() {
				if slices.Contains(p.Trees[root].Running, c.ToolUse) {
					dirs = append(dirs, root)
				}
			}
		}
	}
	return places
}
