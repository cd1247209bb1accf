package gate

import (
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// stamp says on a record what it was made for, which an audit needs once the commit has landed.
func stamp(g *Gate, r *record.Record) {
	q := g.question
	r.Tip, r.NotFor = q.Tip, g.notFor
	if !r.Gating() {
		return
	}
	r.Target, r.Late, r.OnTarget = q.Target, q.Late != "", q.Unpublished
	if r.NotFor == "" && !r.Late {
		r.NotFor = pushedTo(g)
	}
	brought := g.history.Range(q.Tip, q.Commit).Commits
	if g.usualTip != "" && !r.Late {
		r.UsualTip = newestLanded(g, brought)
	}
	if r.Commit == q.Commit && r.StandsForReview() {
		r.Tree, r.Trees = g.history.Commit(q.Commit).Tree, verdict.TreesDigest(brought)
	}
}

// pushedTo returns the branch that the commit's own follows, if that has the commit already. It may
// be another target, such as a release branch, for which this record comes too late.
func pushedTo(g *Gate) string {
	upstream := upstreamOf(g.repo.Config, strings.TrimPrefix(g.ref, git.BranchRef("")))
	if upstream == "" || upstream == g.target.Branch {
		return ""
	}
	tip, err := g.repo.ResolveCommit(git.TrackingRef(g.target.Remote, upstream))
	if err != nil || tip == "" || !g.history.IsAncestor(g.Commit(), tip) {
		return ""
	}
	return upstream
}

// newestLanded returns the newest of the commits that the usual target already has, or "".
func newestLanded(g *Gate, commits []verdict.Commit) string {
	bases := g.history.Range(g.usualTip, g.question.Commit).Bases
	for _, commit := range commits {
		if len(bases) == 1 && commit.ID == bases[0] {
			return commit.ID
		}
	}
	return ""
}

// AsLate returns the gate of a late run on a landed commit, for the range that follows tip.
func AsLate(g *Gate, commit, tip string) *Gate {
	late := g.Copy()
	late.question, late.ref, late.notFor, late.landedElsewhere = g.question.AsLate(commit, tip), "", "", false
	late.request.Isolated, late.request.Base, late.request.Rev = true, "", commit
	return late
}

// LateIfLanded returns AsLate for a commit that landed without passing the gate, and otherwise g.
func LateIfLanded(g *Gate) *Gate {
	today := g.question
	today.Tip = g.target.Tip()
	if tip, found := verdict.LateTip(g.history, today); found {
		return AsLate(g, g.Commit(), tip)
	}
	return g
}
