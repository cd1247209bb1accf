package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
)

type referenceTransactionCmd struct {
	State string `arg:""`
}

func (c *referenceTransactionCmd) Run(ctx context.Context, ui *console.Console) error {
	updates := git.ReadTransaction(os.Stdin)
	// A pull sets ORIG_HEAD even when it has nothing to bring but evidence.
	branchMoved := slices.ContainsFunc(updates, func(u git.Update) bool {
		return u.New != "" && (strings.HasPrefix(u.Ref, "refs/remotes/") || u.Ref == "ORIG_HEAD")
	})
	fetched := slices.DeleteFunc(slices.Clone(updates), func(u git.Update) bool { return !notes.IsTrackingRef(u.Ref) })
	if c.State != "committed" || len(fetched) == 0 && !branchMoved {
		return nil
	}
	repo, err := git.Open(ctx, "", git.Options{})
	if err != nil {
		return err
	}
	defer repo.Close()
	var caller remote.Caller
	if branchMoved {
		caller = remote.FindCaller(ctx)
		branchMoved = caller.FirstCall(repo)
	}
	if on, err := repo.Config.Bool(remote.ShareKey, false); !on {
		return err
	}
	for _, update := range fetched {
		result, err := remote.TakeIn(ctx, repo, update.Ref, update.Old, update.New)
		if err != nil {
			return hint.For(err).Next("The fetch itself is done. To try again: git twoengines sync --fetch-only")
		}
		warnOversized(ui, result)
	}
	if !branchMoved {
		return nil
	}
	return afterBranchMoved(ctx, ui, repo, caller, updates)
}

func afterBranchMoved(ctx context.Context, ui *console.Console, repo *git.Repo, caller remote.Caller, updates []git.Update) error {
	switch {
	case caller.Pushed:
		name := remote.TrackedRemote(repo.Config, updates)
		if name != "" {
			return notSentAfterPush(remote.SendAfter(ctx, repo, name), name)
		}
	case caller.Remote != "":
		result, err := caller.CompleteFetch(ctx, repo)
		if err != nil {
			return hint.Errorf("the evidence was not fetched: %w", err).
				Next("The fetch itself goes on. To try again: git twoengines sync --fetch-only %s",
					display.ShellWord(caller.Remote))
		}
		warnOversized(ui, result)
	}
	return nil
}
