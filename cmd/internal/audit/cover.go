package audit

import (
	"context"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
)

// Shown is all that is recorded on one commit, and what vouches for it.
type Shown struct {
	gate.Evidence
	Cover   verdict.Cover `json:"cover"`
	Landing string        `json:"landing,omitempty"`
}

// Show gathers the evidence on the gate's commit. If that is not enough,
// it looks for a landing that vouches for the commit, on the target or up to HEAD.
func Show(ctx context.Context, g *gate.Gate) (Shown, error) {
	evidence, err := gate.Show(ctx, g)
	shown := Shown{Evidence: evidence, Cover: verdict.Uncovered}
	d, head := evidence.Decision, g.Repo().Head.Commit
	switch {
	case err != nil:
		return shown, err
	case d.Mergeable && d.Late:
		shown.Cover, shown.Landing = verdict.Late, d.Commit
		return shown, nil
	case d.Mergeable:
		shown.Cover, shown.Landing = verdict.Landing, d.Commit
		return shown, nil
	}
	s := Range{gate: g, selection: git.Selection{Heads: []string{d.Commit}, Not: g.History().Commit(d.Commit).Parents}}
	if !d.Landed && head != "" && head != d.Commit && g.History().IsAncestor(d.Commit, head) {
		s.selection.Heads = append(s.selection.Heads, head)
	}
	err = s.walk(true, func(commit git.Listed, j verdict.Judgement) error {
		if commit.ID != d.Commit {
			return nil
		}
		// A yes on the commit itself does not answer the no that it has just been given.
		if j.By != nil && j.By.Commit != d.Commit {
			shown.Cover, shown.Landing = j.Cover, j.By.Commit
		}
		return errEnough
	})
	return shown, err
}

// NoteIfUnfetched says how to get the evidence, in a clone that has a remote and no evidence at all.
func NoteIfUnfetched(g *gate.Gate) {
	if g.History().Store().IsEmpty() && len(g.Repo().Config.Remotes()) > 0 {
		g.Console().Notef("This clone has no evidence yet. To fetch it: git twoengines sync --fetch-only")
	}
}
