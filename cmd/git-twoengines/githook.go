package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/pr"
	"example.com/git-twoengines/cmd/internal/setup"
	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
)

type gitHookCmd struct {
	PrePush              prePushCmd              `cmd:"" help:"Send the evidence for what is being pushed."`
	ReferenceTransaction referenceTransactionCmd `cmd:"" help:"Take in the evidence that was fetched."`
	PreReceive           preReceiveCmd           `cmd:"" help:"Judge a push to a server."`
	Restore              restoreCmd              `cmd:"" help:"Put back a hook that a hook manager has replaced."`
}

type prePushCmd struct {
	Remote string `arg:""`
	URL    string `arg:""`

	Fallback bool `help:"Do nothing if a hook file makes this call too."`
}

// Run stops the push if it returns an error, which a failure to share never does.
func (c *prePushCmd) Run(ctx context.Context, ui *console.Console) error {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	updates, err := git.ReadPrePush(bytes.NewReader(input))
	if err != nil {
		return err
	}
	repo, err := git.Open(ctx, "", git.Options{})
	if err != nil {
		return err // whether the guard is on cannot be known
	}
	defer repo.Close()
	if c.Fallback {
		if needed, err := setup.NeedsFallback(ctx, repo); !needed {
			return err
		}
	}
	if err := guard(ctx, ui, repo, updates); err != nil {
		return err
	}
	if err := setup.UploadLFS(ctx, repo, c.Remote, c.URL, input); err != nil {
		return err
	}
	if err := c.share(ctx, ui, repo, updates); err != nil && ctx.Err() == nil {
		ui.Err.Error(hint.Errorf("the evidence was not sent: %w", err).
			Next("The push goes on and nothing is lost. To send it later: git twoengines sync %s", display.ShellWord(remote.Shown(c.Remote))))
	}
	return context.Cause(ctx)
}

func (c *prePushCmd) share(ctx context.Context, ui *console.Console, repo *git.Repo, updates []git.Update) error {
	if on, err := repo.Config.Bool(setup.ShareKey, false); !on {
		return err
	}
	// Moving the remote's notes now would make such a push fail.
	if slices.ContainsFunc(updates, func(u git.Update) bool { return u.Ref == notes.Ref }) {
		ui.Notef("twoengines: this push names %s, which also holds the reviews of private branches; git twoengines sync leaves those out", notes.Ref)
		return nil
	}
	result, err := remote.SendAhead(ctx, repo, c.Remote, c.URL, updates)
	if result.Sent > 0 {
		ui.Notef("twoengines: sent %s to %s", display.Count(result.Sent, "record"), remote.Shown(c.Remote))
		pr.WithdrawStatuses(ctx, ui, repo)
	}
	warnOversized(ui, result)
	return err
}

type referenceTransactionCmd struct {
	State string `arg:""`
}

func (c *referenceTransactionCmd) Run(ctx context.Context, ui *console.Console) error {
	updates := git.ReadTransaction(os.Stdin)
	if c.State != "committed" {
		return nil
	}
	var named remote.NamedFetch
	var bypassed bool
	// A pull sets ORIG_HEAD even when it has nothing to bring but evidence.
	if slices.ContainsFunc(updates, func(u git.Update) bool {
		return u.New != "" && (strings.HasPrefix(u.Ref, "refs/remotes/") || u.Ref == "ORIG_HEAD")
	}) {
		named, bypassed = remote.RunningNamedFetch(ctx)
	}
	fetched := slices.DeleteFunc(updates, func(u git.Update) bool { return !notes.IsTrackingRef(u.Ref) })
	if len(fetched) == 0 && !bypassed {
		return nil
	}
	repo, err := git.Open(ctx, "", git.Options{})
	if err != nil {
		return err
	}
	defer repo.Close()
	if on, err := repo.Config.Bool(setup.ShareKey, false); !on {
		return err
	}
	for _, update := range fetched {
		result, err := remote.TakeIn(ctx, repo, update.Ref, update.Old, update.New)
		if err != nil {
			return hint.For(err).
				Next("The fetch itself is done. To try again: git twoengines sync --fetch-only")
		}
		warnOversized(ui, result)
	}
	if !bypassed {
		return nil
	}
	result, err := named.Complete(ctx, repo)
	if err != nil {
		return hint.Errorf("the evidence was not fetched: %w", err).
			Next("The fetch itself goes on. To try again: git twoengines sync --fetch-only %s", display.ShellWord(named.Remote))
	}
	warnOversized(ui, result)
	return nil
}
