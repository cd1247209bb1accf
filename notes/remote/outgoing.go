package remote

import (
	"context"
	"maps"
	"slices"

	"example.com/git-twoengines/notes"
)

// outgoing is the evidence that a peer lacks and may have.
type outgoing struct {
	notes.Addition
	heldBack  bool     // some lines are about commits that the peer is not known to have
	oversized []string // objects whose notes are too large to join
}

func (p outgoing) empty() bool { return len(p.Lines) == 0 && len(p.Attachments) == 0 }

// selector decides what goes to a peer.
type selector struct {
	peer
	now       tips
	since     *syncCursor
	published *published
	all       bool

	outgoing    outgoing
	attachments []string
}

func (k *selector) collect(ctx context.Context) (outgoing, error) {
	objects, err := k.candidates(k.since, k.now)
	if err != nil {
		return outgoing{}, err
	}
	if k.since != nil {
		// Notes that were held back go once their commits do.
		k.published.earlier = slices.Collect(maps.Values(k.since.Refs))
		if err := k.published.loadFresh(ctx); err != nil {
			return outgoing{}, err
		}
		for _, commit := range k.published.fresh {
			objects = append(objects, commit.ID, commit.Tree)
		}
	}
	oversized, err := diffNotes(k.repo, k.now.Local, k.now.Remote, objects, func(diffs []noteDiff) error { return k.choose(ctx, diffs) })
	if err != nil {
		return outgoing{}, err
	}
	tooLong, err := diffNotes(k.repo, k.now.Local, k.now.Remote, k.attachments, func(diffs []noteDiff) error {
		var ids []string
		for _, g := range diffs {
			if g.attachment {
				ids = append(ids, g.object)
			}
		}
		return attach(k.repo, &k.outgoing.Addition, ids)
	})
	k.outgoing.oversized = append(oversized, tooLong...)
	return k.outgoing, err
}

func (k *selector) choose(ctx context.Context, diffs []noteDiff) error {
	deleted, err := k.deleted(diffs)
	if err != nil {
		return err
	}
	type pending struct {
		lineInfo
		object, line string
	}
	var lines []pending
	var commits []string
	for _, g := range diffs {
		before, wasThere := deleted[g.object]
		if g.attachment && (k.all || wasThere) {
			k.attachments = append(k.attachments, g.object)
		}
		for _, line := range g.unredacted(k.repo) {
			switch c := classify(g.object, line); {
			case k.all || before[line]:
				k.add(g.object, line, c)
			// Anything else is a copy that git made on an amend or rebase, and counts nowhere.
			case c.commit == g.object || c.onTree:
				lines, commits = append(lines, pending{c, g.object, line}), append(commits, c.commit)
			}
		}
	}
	public, err := k.published.among(ctx, commits)
	if err != nil {
		return err
	}
	succeeded := map[[2]string]bool{}
	for _, l := range lines {
		key := [2]string{l.commit, l.object}
		if _, asked := succeeded[key]; !asked && l.onTree && !public[l.commit] {
			if succeeded[key], err = k.published.succeeded(ctx, l.commit, l.object); err != nil {
				return err
			}
		}
		if public[l.commit] || succeeded[key] {
			k.add(l.object, l.line, l.lineInfo)
		} else {
			k.outgoing.heldBack = true
		}
	}
	return nil
}

func (k *selector) add(object, line string, c lineInfo) {
	k.outgoing.AddLine(object, line)
	k.attachments = append(k.attachments, c.attachments...)
}

// deleted returns, by object, the lines that the peer had at the last exchange
// and has lost since. They go back even where this clone lacks their commit.
func (k *selector) deleted(diffs []noteDiff) (map[string]map[string]bool, error) {
	if k.since == nil {
		return nil, nil
	}
	objects := make([]string, len(diffs))
	for i, g := range diffs {
		objects[i] = g.object
	}
	deleted := map[string]map[string]bool{}
	_, err := diffNotes(k.repo, k.since.Confirmed, k.now.Remote, objects, func(diffs []noteDiff) error {
		for _, g := range diffs {
			deleted[g.object] = map[string]bool{}
			for _, line := range g.lines {
				deleted[g.object][line] = true
			}
		}
		return nil
	})
	return deleted, err
}
