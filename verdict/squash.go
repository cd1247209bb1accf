package verdict

import (
	"slices"

	"example.com/git-twoengines/verdict/record"
)

// TreesDigest identifies the content of each commit of a range, which a rebase onto the same tip keeps.
func TreesDigest(commits []Commit) string {
	trees := make([]string, len(commits))
	for i, commit := range commits {
		trees[i] = commit.Tree
	}
	return string(record.DigestOf(trees...))
}

// decideSquash returns the yes of a landing that a forge squashed or rebased into the landed
// commit: it has the same tree, on the same tip. The decision covers the commits that landed.
// The gated commits may be gone, so the notes on the tree are what leads to them.
func decideSquash(h History, q Question, landed Commit) *Decision {
	type attempt struct{ gated, tip string }
	tried := map[attempt]bool{}
	for _, r := range h.Notes(landed.Tree)[landed.Tree].Records {
		if r.Commit == landed.ID || r.Late {
			continue
		}
		var tips []string
		if len(landed.Parents) == 1 {
			tips = append(tips, landed.Parents[0])
		}
		// Only the target's own tip says where a rebase starts.
		if r.Tip != "" && (r.Target == q.Target || r.Target == q.Inherited.Name) {
			tips = append(tips, r.Tip)
		}
		for _, tip := range tips {
			if tried[attempt{r.Commit, tip}] || tip == landed.ID || !h.IsAncestor(tip, landed.ID) {
				continue
			}
			tried[attempt{r.Commit, tip}] = true
			d := decideRewritten(h, q, landed, r.Commit, tip)
			if d != nil {
				return d
			}
		}
	}
	return nil
}

// decideRewritten returns the yes of the gated commit on tip, if tip..landed is a squash or rebase of it.
func decideRewritten(h History, q Question, landed Commit, gated, tip string) *Decision {
	q.Commit, q.Rev = gated, record.Short(gated)
	d := decideOn(newRewritten(h, landed, gated, tip), q, tip)
	if !d.Mergeable {
		return nil
	}
	// Anyone can file a line under a tree. What the gated commit held is taken from the records that count.
	counting := slices.Concat(d.Reviews, only(d.Waivers, record.Record.StandsForReview))
	if !slices.ContainsFunc(counting, func(r record.Record) bool { return r.Tip == tip || r.Base == tip }) {
		return nil
	}
	d.Covers, d.Landed = h.Range(tip, landed.ID).Commits, true
	matches := func(r record.Record) bool {
		return r.Commit == gated && r.Tree == landed.Tree && (len(d.Covers) == 1 || r.Trees == TreesDigest(d.Covers))
	}
	if !slices.ContainsFunc(counting, matches) {
		return nil
	}
	return &d
}

// noteBeforeSquash joins the notes on the accepted commits that have the same tree as this one.
func noteBeforeSquash(h History, commit string) (note record.Note) {
	tree := h.Commit(commit).Tree
	for _, r := range h.Notes(tree)[tree].Records {
		if r.StandsForReview() {
			note.Records = append(note.Records, h.Notes(r.Commit)[r.Commit].Records...)
		}
	}
	return note
}
