package main

import (
	"bytes"
	"context"
	"io"
	"os"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/pr"
	"example.com/git-twoengines/cmd/internal/setup"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
)

type gitHookCmd struct {
	PrePush              prePushCmd              `cmd:"" help:"Send the evidence for what is being pushed."`
	ReferenceTransaction referenceTransactionCmd `cmd:"" help:"Take in the evidence that was fetched, or complete what was pushed."`
	AfterPush            afterPushCmd            `cmd:"" help:"Wait for a push, then send the rest of its evidence."`
	PreReceive           preReceiveCmd           `cmd:"" help:"Judge a push to a server."`
	PostCheckout         postCheckoutCmd         `cmd:"" help:"Give a new work tree the files that run our hooks."`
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
	if len(repo.Config.All(remote.ShareKey)) > 0 { // after init, even with sharing switched off
		if err := remote.RefuseNotesPush(c.Remote, updates); err != nil {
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
			Next("The push goes on and nothing is lost. To send it later: git twoengines sync %s",
				display.ShellWord(remote.Shown(c.Remote))))
	}
	return context.Cause(ctx)
}

func (c *prePushCmd) share(ctx context.Context, ui *console.Console, repo *git.Repo, updates []git.Update) error {
	if on, err := repo.Config.Bool(remote.ShareKey, false); !on {
		return err
	}
	ahead, err := remote.SendAhead(ctx, repo, c.Remote, c.URL, updates)
	if ahead.Sent > 0 {
		ui.Notef("twoengines: sent %s to %s", display.Count(ahead.Sent, "record"), remote.Shown(c.Remote))
		pr.WithdrawStatuses(ctx, ui, repo)
	}
	if ahead.NotAhead > 0 {
		ui.Notef("twoengines: %s can go only after the commits. If a server gate refuses them, push them to another branch first.",
			display.Count(ahead.NotAhead, "older record"))
	}
	warnOversized(ui, ahead.Result)
	if err != nil || ahead.Push.ID == 0 {
		return err
	}
	return startAfterPush(ctx, ahead.Push, c.Remote, c.URL)
}
