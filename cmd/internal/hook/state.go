package hook

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"example.com/git-twoengines/cmd/internal/session"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/loop"
)

const (
	modeSetting = "twoengines.challenger"
	watchFile   = "watch.json"
	maxTrees    = 50
	maxRunning  = 50
)

// watch is what the hooks of one session carry from event to event. It is kept
// apart from the timeline, being read and written around every command.
type watch struct {
	Chosen  loop.Mode        `json:"chosen,omitempty"` // for this session, over the setting
	Setting string           `json:"setting"`          // twoengines.challenger, as last read
	Agent   int              `json:"agent"`            // the process that runs the hooks
	Stops   int              `json:"stops"`
	Trees   map[string]*tree `json:"trees"` // by top folder
}

// headSnapshot is where a work tree's HEAD was at some time.
type headSnapshot struct {
	Head string    `json:"head"` // empty if unborn
	Log  int64     `json:"log"`  // the size of its reflog, which also tells of a round trip
	Seen time.Time `json:"seen"`
}

func (s headSnapshot) known() bool { return !s.Seen.IsZero() }

func (s headSnapshot) differs(from headSnapshot) bool {
	return s.Head != from.Head || s.Log != from.Log
}

// tree is a work tree as the session last saw it.
type tree struct {
	headSnapshot
	// Earlier is an older headSnapshot, if HEAD moved before the running command began.
	Earlier headSnapshot `json:"earlier,omitzero"`
	// Left means that the person has had a turn since the headSnapshot.
	Left bool `json:"left,omitempty"`
	// Late means that the builder was at work before the first headSnapshot.
	Late bool `json:"late,omitempty"`
	// Running lists the builder's unfinished commands. A move of HEAD is sure
	// to be on the builder's account only while there is one.
	Running []string `json:"running,omitempty"`
	Work    work     `json:"work,omitzero"`
}

// work is the builder's latest commit in a work tree.
type work struct {
	Commit  string          `json:"commit"`
	Branch  string          `json:"branch"`
	Base    string          `json:"base"` // where its unbroken run of commits starts
	Round   int             `json:"round"`
	Outcome session.Outcome `json:"outcome"` // empty until a review ends
}

// place is a work tree that an event concerns, with the session's state in its repository.
type place struct {
	git.WorktreePaths
	watch            // as last read
	Head    git.Head // once looked at
	store   session.Store
	id      string
	builder string
}

func (c *call) placeAt(at git.WorktreePaths) *place {
	store := session.In(at.CommonDir)
	return &place{WorktreePaths: at, watch: readWatch(store, c.Session), store: store, id: c.Session, builder: c.Engine}
}

// visit returns nil outside a work tree that git can read.
func (c *call) visit(ctx context.Context, dir string) *place {
	if at, found := git.FindWorktree(dir); found {
		if p := c.placeAt(at); p.look(ctx) == nil {
			return p
		}
	}
	return nil
}

func (p *place) look(ctx context.Context) (err error) {
	if p.Head, err = p.ReadHead(ctx); err != nil {
		return err
	}
	return p.readSetting(ctx)
}

// peek is look with one git process, and reports whether the challenger is on.
// A session that is on learns of a changed setting at its next prompt or commit.
func (p *place) peek(ctx context.Context) bool {
	if p.Chosen == "" && !p.mode().On() && p.readSetting(ctx) != nil || !p.mode().On() {
		return false
	}
	var err error
	p.Head, err = p.ReadHead(ctx)
	return err == nil
}

func (p *place) readSetting(ctx context.Context) error {
	config, err := p.ReadConfig(ctx)
	p.Setting = config.Get(modeSetting)
	return err
}

// readWatch takes a missing or damaged file for a session that has just begun.
func readWatch(store session.Store, id string) watch {
	w, _ := state.Read[watch](filepath.Join(store.Dir(id), watchFile))
	w.tidy()
	return w
}

func (w *watch) tidy() {
	if w.Trees == nil {
		w.Trees = map[string]*tree{}
	}
	maps.DeleteFunc(w.Trees, func(_ string, t *tree) bool { return t == nil })
	if len(w.Trees) > maxTrees {
		delete(w.Trees, slices.MinFunc(w.roots(), func(a, b string) int { return w.Trees[a].Seen.Compare(w.Trees[b].Seen) }))
	}
}

func (w *watch) roots() []string { return slices.Sorted(maps.Keys(w.Trees)) }

// Mode returns the mode of a session in the repository that holds dir, or Off
// if no hook has run in that session.
func Mode(dir, id string) loop.Mode {
	at, found := git.FindWorktree(dir)
	if !found {
		return loop.Off
	}
	return readWatch(session.In(at.CommonDir), id).mode()
}

// mode is Off for a bad setting, which the start of a session reports.
func (w watch) mode() loop.Mode {
	set, _ := loop.ParseMode(w.Setting)
	return cmp.Or(w.Chosen, set)
}

// update changes the session's state, and lists the session if it is new.
func (p *place) update(ctx context.Context, change func(*watch)) error {
	isNew := false
	err := state.Update(ctx, filepath.Join(p.store.Dir(p.id), watchFile), func(w *watch) error {
		w.tidy()
		isNew, w.Agent, w.Setting = w.Agent == 0, cmp.Or(w.Agent, proc.Starter()), p.Setting
		change(w)
		p.watch = *w
		return nil
	})
	if err == nil && isNew {
		err = p.note(ctx, func(*session.Session) {})
	}
	return err
}

// mark notes where HEAD is.
func (p *place) mark(w *watch) *tree {
	if w.Trees[p.Root] == nil {
		w.Trees[p.Root] = &tree{}
	}
	t := w.Trees[p.Root]
	t.headSnapshot, t.Left = headSnapshot{Head: p.Head.Commit, Seen: time.Now()}, false
	t.Log, _ = p.LogEnd()
	return t
}

// note changes the session as people see it.
func (p *place) note(ctx context.Context, change func(*session.Session)) error {
	return p.store.Update(ctx, p.id, func(s *session.Session) {
		s.Engine, s.Mode, s.Worktree, s.Branch = p.builder, p.mode(), p.Root, cmp.Or(p.Head.Branch, s.Branch)
		change(s)
	})
}

func (p *place) add(ctx context.Context, e session.Event) error {
	return p.note(ctx, func(s *session.Session) { s.Add(e) })
}
