package remote

import (
	"context"
	"maps"
	"slices"

	"example.com/git-twoengines/notes"
)

// parcel is the evidence that a peer lacks and may have.
type parcel struct {
	notes.Addition
	heldBack  bool     // some lines are about commits that the peer is not known to have
	oversized []string // objects whose notes are too large to join
}

func (p parcel) empty() bool { return len(p.Lines) == 0 && len(p.Attachments) == 0 }

// packer decides what goes into a parcel.
type packer struct {
	peer
	now       tips
	since     *mark
	published *published
	all       bool

	parcel      parcel
	attachments []string
}

func (k *packer) pack(ctx context.Context) (parcel, error) {
	objects, err := k.candidates(k.since, k.now)
	if err != nil {
		return parcel{}, err
	}
	if k.since != nil {
		// Notes that were held back go once their commits do.
		k.published.earlier = slices.Collect(maps.Values(k.since.Refs))
		if err := k.published.loadFresh(ctx); err != nil {
			return parcel{}, err
		}
		for _, commit := range k.published.fresh {
			objects = append(objects, commit.ID, commit.Tree)
		}
	}
	oversized, err := findGaps(k.repo, k.now.Local, k.now.Remote, objects, func(gaps []gap) error { return k.choose(ctx, gaps) })
	if err != nil {
		return parcel{}, err
	}
	tooLong, err := findGaps(k.repo, k.now.Local, k.now.Remote, k.attachments, func(gaps []gap) error {
		var ids []string
		for _, g := range gaps {
			if g.attachment {
				ids = append(ids, g.object)
			}
		}
		return attach(k.repo, &k.parcel.Addition, ids)
	})
	k.parcel.oversized = append(oversized, tooLong...)
	return k.parcel, err
}

func (k *packer) choose(ctx context.Context, gaps []gap) error {
	deleted, err := k.deleted(gaps)
	if err != nil {
		return err
	}
	type pending struct {
		claim
		object, line string
	}
	var lines []pending
	var commits []string
	for _, g := range gaps {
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
			k.add(l.object, l.line, l.claim)
		} else {
			k.parcel.heldBack = true
		}
	}
	return nil
}

func (k *packer) add(object, line string, c claim) {
	k.parcel.AddLine(object, line)
	k.attachments = append(k.attachments, c.attachments...)
}

// deleted returns, by object, the lines that the peer had at the last exchange
// and has lost since. They go back even where this clone lacks their commit.
func (k *packer) deleted(gaps []gap) (map[string]map[string]bool, error) {
	if k.since == nil {
		return nil, nil
	}
	objects := make([]string, len(gaps))
	for i, g := range gaps {
		objects[i] = g.object
	}
	deleted := map[string]map[string]bool{}
	_, err := findGaps(k.repo, k.since.Confirmed, k.now.Remote, objects, func(gaps []gap) error {
		for _, g := range gaps {
			deleted[g.object] = map[string]bool{}
			for _, line := range g.lines {
				deleted[g.object][line] = true
			}
		}
		return nil
	})
	return deleted, err
}
