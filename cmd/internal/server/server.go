// Package server judges a push: in a server's pre-receive hook, and as a guard
// in a clone's pre-push hook. The target moves only forward and only to a commit
// that may merge, and the evidence only grows.
package server

import (
	"context"
	"fmt"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/history"
	"example.com/git-twoengines/verdict"
)

// Refusal is a no to a push, with the decision behind it if there is one.
type Refusal struct {
	What, Next string
	Decision   *verdict.Decision
}

func (r *Refusal) Error() string { return r.What }

// Hint is the next step.
func (r *Refusal) Hint() string { return r.Next }

func refuse(next, format string, args ...any) *Refusal {
	return &Refusal{What: fmt.Sprintf(format, args...), Next: next}
}

// Guard refuses, before anything is sent, what a server's gate would refuse.
// landed is the target's remote-tracking branch, if any; what it holds may go to any remote.
func Guard(ctx context.Context, repo *git.Repo, target, landed string, updates []git.Update) error {
	for _, update := range updates {
		var err error
		switch update.Ref {
		case notes.Ref:
			err = onlyGrows(ctx, repo, update)
		case git.BranchRef(target):
			var store *notes.Store
			if store, err = notes.Open(ctx, repo); err == nil {
				err = landing{Update: update, landed: landed}.judge(history.New(ctx, repo, store))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
