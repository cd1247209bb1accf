// Package server judges a push: in a server's pre-receive hook, and as a guard
// in a clone's pre-push hook. The target moves only forward and only to a commit
// that may merge, and the evidence only grows.
package server

import (
	"context"
	"fmt"
	"strings"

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

// Guard refuses, before anything is sent, what a server's gate would refuse. usual is the clone's
// target with its remote-tracking branch, if any; what that holds may go to any remote.
// patterns select further targets.
func Guard(ctx context.Context, repo *git.Repo, usual verdict.Branch, patterns []string, updates []git.Update) error {
	for _, update := range updates {
		branch, isBranch := strings.CutPrefix(update.Ref, git.BranchRef(""))
		var err error
		switch {
		case update.Ref == notes.Ref:
			err = onlyGrows(ctx, repo, update)
		case isBranch && branch == usual.Name:
			err = judgeHere(ctx, repo, landing{Update: update, elsewhere: usual.Tip})
		case isBranch && git.MatchesBranch(patterns, branch):
			l := landing{Update: update, into: branch}
			if usual.Tip != "" {
				l.others = []verdict.Branch{usual}
			}
			err = judgeHere(ctx, repo, l)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// judgeHere goes by the evidence in this clone.
func judgeHere(ctx context.Context, repo *git.Repo, l landing) error {
	store, err := notes.Open(ctx, repo)
	if err != nil {
		return err
	}
	return l.judge(history.New(ctx, repo, store))
}
