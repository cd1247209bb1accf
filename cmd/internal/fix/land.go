package fix

import (
	"context"
	"strconv"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/land"
	"example.com/git-twoengines/notes/quotes"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/mask"
	"example.com/git-twoengines/verdict/record"
)

// land joins the queue with the accepted commit.
func (l *loop) land(ctx context.Context) error {
	if err := l.refuseSecret(ctx); err != nil {
		return err
	}
	name := l.Decision.Commit
	if l.KeptAt == "" && l.Result.Branch != "" {
		// Commits that were added meanwhile were not asked to land.
		if now, _ := l.start.Repo().ResolveCommit(l.start.Ref()); now == name {
			name = l.Result.Branch
		}
	}
	result, err := land.Land(ctx, l.start.Console(), land.Request{
		Dir: l.Dir, Branches: []string{name}, Into: l.Into, Test: l.Test, Review: l.Review,
	})
	if err != nil {
		return err
	}
	l.Result.Land = &result
	branch := result.Branches[0]
	if mendable, err := l.mayMend(ctx, branch); !mendable {
		return err
	}
	return l.mendRebased(ctx, branch)
}

// refuseSecret keeps back work from which the builder took a secret: the commits before its own still hold it.
func (l *loop) refuseSecret(ctx context.Context) error {
	for _, f := range l.Findings {
		if f.Status != record.FindingFixed || len(l.Commits) == 0 {
			continue
		}
		text := f.Title + "\n" + f.Scenario
		inHistory, err := quotes.SecretInHistory(ctx, l.start.Repo(), text, l.Decision.Base, l.Decision.Commit)
		if err != nil {
			return err
		}
		if inHistory || mask.HasMark(text) {
			return hint.Errorf("not landed: finding %s quotes what looks like a secret, which the earlier commits would publish", f.Key).
				Next("To leave it out, make the fixed branch one commit: git reset --soft %s && git commit; "+
					"after that, or if it is no secret: git twoengines land", record.Short(l.Decision.Base))
		}
	}
	return nil
}

// mayMend reports whether the branch failed only on top of what has landed, and the loop has something left to spend on that.
func (l *loop) mayMend(ctx context.Context, b land.Branch) (bool, error) {
	if !b.FailedRebased() || l.rebased || l.Result.Rounds >= l.Request.Rounds || l.budgetSpent() {
		return false, nil
	}
	target, err := gate.NamedTarget(ctx, l.start.Repo(), l.start.Question().Into)
	if err != nil {
		return false, err
	}
	return l.start.Repo().IsAncestor(ctx, b.Onto, target.Tip())
}

// mendRebased runs a second loop on the branch's rebased form, and adds that to the account.
func (l *loop) mendRebased(ctx context.Context, b land.Branch) error {
	ui := l.start.Console()
	ui.Notef("fix: it fails once it is rebased, so the work goes on from %s", record.Short(b.Decision.Commit))
	req := l.Request
	req.Branch, req.Fixer, req.Rounds, req.rebased = b.Decision.Commit, l.Result.Fixer, req.Rounds-l.Result.Rounds, true
	if l.budget > 0 {
		req.Budget = strconv.FormatFloat(l.budget-l.spent(), 'f', -1, 64)
	}
	next, err := Fix(ctx, ui, req)
	if next.Decision.Commit == "" {
		return err
	}
	l.Result = l.followedBy(next)
	if next.Land == nil || !next.Land.OK {
		return err
	}
	landed := &next.Land.Branches[0]
	landed.Name, landed.Commit = b.Name, b.Commit
	if b.Name == l.Result.Branch {
		landed.Follow(ctx, l.start.Repo(), next.Land.Target)
	}
	l.Moved, l.KeptAt, l.Why = landed.Moved, "", ""
	return l.start.Repo().SetTrackingRef(ctx, keptRef(req.Branch), "")
}
