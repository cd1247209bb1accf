package hook

import (
	"context"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/authorship"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes/git"
)

// reflogAction is what a move of HEAD says about the commit it went to.
type reflogAction int

const (
	fetched  reflogAction = iota // the commit existed, or a pull made it
	wrote                        // a new commit
	amended                      // a new commit in place of the one before
	replayed                     // a copy of an earlier commit
	resolved                     // a copy, with a conflict settled by hand, or an applied patch
	combined                     // a rebase reworded or squashed it
	unclear                      // HEAD was simply set
)

func classify(action string) reflogAction {
	verb, detail, _ := strings.Cut(action, ": ")
	program, _, _ := strings.Cut(verb, " ")
	during := func(steps ...string) bool {
		return slices.ContainsFunc(steps, func(step string) bool { return strings.HasSuffix(verb, "("+step+")") })
	}
	switch {
	case during("amend"):
		return amended
	case during("continue", "cherry-pick"), verb == "am":
		return resolved
	case during("pick"), program == "cherry-pick" && detail != "fast-forward":
		return replayed
	case during("reword", "squash", "fixup", "edit"):
		return combined
	case program == "commit", program == "revert", program == "merge" && strings.HasPrefix(detail, "Merge made"):
		return wrote
	case slices.Contains([]string{"checkout", "pull", "merge", "rebase", "cherry-pick", "clone", "am", "Branch"}, program):
		return fetched
	}
	return unclear
}

// madeIn lists the commits that came about in the window, oldest first.
func madeIn(ctx context.Context, c *call, g *gate.Gate, p *place, w window) ([]authorship.Made, error) {
	moves, err := g.Repo().Moves(ctx)
	if err != nil || len(moves) == 0 {
		return nil, err
	}
	count, watched := p.movesSince(w.start, moves), max(0, p.movesSince(w.command, moves))
	switch tip := g.Target().Tip(); {
	case !w.start.known():
		if c.Name == stop && (tip == "" || g.History().IsAncestor(moves[0].Commit, tip)) {
			return nil, g.History().Err()
		}
		for count < min(w.guess, len(moves)) && slices.Contains([]reflogAction{wrote, amended, resolved}, classify(moves[count].Action)) {
			count++
		}
	case count < 0: // there is no reflog to go by
		moves, count = []git.Move{moves[0], {Commit: w.start.Head}}, 1
		moves[0].Action = ""
		if w.command.known() && w.command.Head != moves[0].Commit {
			watched = 1
		}
	}
	var made []authorship.Made
	for i := count - 1; i >= 0; i-- {
		m, err := explain(ctx, g.Repo(), moves[i], moves[i+1:], w)
		if err != nil {
			return nil, err
		}
		m.Unsure = i >= watched && !c.shows(moves[i])
		if m.Wrote || len(m.From) > 0 {
			made = append(made, m)
		}
	}
	return made, nil
}

// explain says whose work a move's commit holds. earlier is newest first.
func explain(ctx context.Context, repo *git.Repo, move git.Move, earlier []git.Move, w window) (m authorship.Made, err error) {
	m.Commit = move.Commit
	reflogAction := classify(move.Action)
	switch reflogAction {
	case fetched:
	case wrote:
		m.Wrote = true
		m.From, err = squashed(ctx, repo, move, earlier)
	case replayed, resolved:
		m.Wrote = reflogAction == resolved
		if i := slices.IndexFunc(earlier, func(e git.Move) bool { return e.Stamp == move.Stamp }); i >= 0 {
			m.From = []string{earlier[i].Commit}
		} else {
			m.From = []string{move.Commit} // its own traces are all there is
		}
	case combined:
		if i := slices.IndexFunc(earlier, func(e git.Move) bool { return strings.Contains(e.Action, "(start): ") }); i >= 0 {
			m.From, err = dropped(ctx, repo, earlier[i+1:], earlier[i].Commit)
		}
	case amended, unclear:
		m.Wrote = reflogAction == amended
		if !m.Wrote {
			m.Wrote, err = isFresh(ctx, repo, move, earlier, w)
		}
		if m.Wrote {
			m.From, err = dropped(ctx, repo, earlier, move.Commit)
		}
	}
	return m, err
}

// dropped lists what the first of the moves had and kept lacks.
func dropped(ctx context.Context, repo *git.Repo, moves []git.Move, kept string) (ids []string, err error) {
	if len(moves) == 0 {
		return nil, nil
	}
	commits, err := repo.Commits(ctx, git.Between(moves[0].Commit, kept)...)
	for _, commit := range commits {
		ids = append(ids, commit.ID)
	}
	return ids, err
}

// squashed lists the commits that a reset just undid, if the new one changes their files.
func squashed(ctx context.Context, repo *git.Repo, move git.Move, earlier []git.Move) ([]string, error) {
	resets := slices.IndexFunc(earlier, func(e git.Move) bool { return !strings.HasPrefix(e.Action, "reset: ") })
	if resets <= 0 {
		return nil, nil
	}
	parent := earlier[0].Commit
	undone, err := repo.Changed(ctx, parent, earlier[resets].Commit)
	if err != nil {
		return nil, err
	}
	changed, err := repo.Changed(ctx, parent, move.Commit)
	slices.Sort(undone)
	if err != nil || !slices.ContainsFunc(changed, func(path string) bool { _, both := slices.BinarySearch(undone, path); return both }) {
		return nil, err
	}
	return dropped(ctx, repo, earlier[resets:], parent)
}

// isFresh spots a commit made with plumbing: by this user, in the window, and known nowhere else.
func isFresh(ctx context.Context, repo *git.Repo, move git.Move, earlier []git.Move, w window) (bool, error) {
	if move.Committed.Before(w.start.Seen.Truncate(time.Second)) || slices.ContainsFunc(earlier, func(e git.Move) bool { return e.Commit == move.Commit }) {
		return false, nil
	}
	if me, err := repo.Identity(ctx); err != nil || me != move.Committer {
		return false, err
	}
	holders, err := repo.RefsContaining(ctx, move.Commit)
	return err == nil && !slices.ContainsFunc(holders, func(ref string) bool { return ref != git.BranchRef(repo.Head.Branch) }), err
}
