package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/setup"
	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict/report"
)

type gitHookCmd struct {
	PrePush              prePushCmd              `cmd:"" help:"Send the evidence for what is being pushed."`
	ReferenceTransaction referenceTransactionCmd `cmd:"" help:"Take in the evidence that was fetched."`
	PreReceive           preReceiveCmd           `cmd:"" help:"Judge a push to a server."`
}

type prePushCmd struct {
	Remote string `arg:""`
	URL    string `arg:""`
}

// Run stops the push if it returns an error, which a failure to share never does.
func (c *prePushCmd) Run(ctx context.Context, ui *console.Console) error {
	updates, err := remote.ReadUpdates(os.Stdin)
	if err != nil {
		return err
	}
	repo, err := git.Open(ctx, git.Options{})
	if err != nil {
		return err // whether the guard is on cannot be known
	}
	defer repo.Close()
	if err := guard(ctx, ui, repo, updates); err != nil {
		return err
	}
	if err := c.share(ctx, ui, repo, updates); err != nil && ctx.Err() == nil {
		ui.Err.Error(fmt.Errorf("the evidence was not sent: %w\nThe push goes on and nothing is lost. To send it later: git twoengines sync %s",
			err, gate.ShellWord(remote.Shown(c.Remote))))
	}
	return context.Cause(ctx)
}

func (c *prePushCmd) share(ctx context.Context, ui *console.Console, repo *git.Repo, updates []remote.Update) error {
	const patience = 5 * time.Minute
	if on, err := repo.Config.Bool(setup.ShareKey, false); !on {
		return err
	}
	// Moving the remote's notes now would make such a push fail.
	if slices.ContainsFunc(updates, func(u remote.Update) bool { return u.Ref == notes.Ref }) {
		ui.Notef("twoengines: this push names %s, which also holds the reviews of private branches; git twoengines sync leaves those out", notes.Ref)
		return nil
	}
	command, err := remote.RunningPush(ctx)
	if err != nil || command.DryRun {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("the remote took too long"))
	defer cancel()
	receiving, err := command.Receiving(ctx, repo, updates)
	if err != nil {
		return err
	}
	r, err := remote.Open(ctx, repo, c.Remote)
	if err != nil {
		return err
	}
	result, err := r.BeforePush(ctx, c.URL, receiving)
	if result.Sent > 0 {
		ui.Notef("twoengines: sent %s to %s", report.Count(result.Sent, "record"), r)
	}
	warnOversized(ui, result)
	return err
}

type referenceTransactionCmd struct {
	State string `arg:""`
}

func (c *referenceTransactionCmd) Run(ctx context.Context, ui *console.Console) error {
	fetched := map[string][]string{}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if fields := strings.Fields(lines.Text()); len(fields) == 3 && notes.IsTrackingRef(fields[2]) {
			fetched[fields[2]] = []string{remote.ObjectID(fields[0]), remote.ObjectID(fields[1])}
		}
	}
	if c.State != "committed" || len(fetched) == 0 {
		return nil
	}
	repo, err := git.Open(ctx, git.Options{})
	if err != nil {
		return err
	}
	defer repo.Close()
	if on, err := repo.Config.Bool(setup.ShareKey, false); !on {
		return err
	}
	for tracking, tips := range fetched {
		result, err := remote.TakeIn(ctx, repo, tracking, tips...)
		if err != nil {
			return fmt.Errorf("%w\nThe fetch itself is done. To try again: git twoengines sync --fetch-only", err)
		}
		warnOversized(ui, result)
	}
	return nil
}
