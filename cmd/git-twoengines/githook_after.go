package main

import (
	"context"
	"io"
	"strconv"

	"example.com/git-twoengines/cmd/internal/background"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
)

// afterPushCmd is started by the pre-push hook, and lives until the push has ended.
type afterPushCmd struct {
	ID      int    `arg:""`
	Started string `arg:""`
	Remote  string `arg:""`
	URL     string `arg:""`
}

func (c *afterPushCmd) Run(ctx context.Context) error {
	push := proc.Process{ID: c.ID, Started: c.Started}
	return notSentAfterPush(remote.SendOnceEnded(ctx, push, c.Remote, c.URL), c.Remote)
}

// startAfterPush hands over git's own stderr, so that a program that reads git's output waits for
// the evidence too. The hook's stderr will not do: a hook manager reads that to its end before git goes on.
func startAfterPush(ctx context.Context, push proc.Process, name, url string) error {
	var log io.Writer
	if stderr, err := push.OpenStderr(); err == nil {
		defer stderr.Close()
		log = stderr
	}
	return background.Detach(ctx, "", log, "git-hook", "after-push", "--", strconv.Itoa(push.ID), push.Started, name, url)
}

func notSentAfterPush(err error, name string) error {
	if err == nil {
		return nil
	}
	return hint.Errorf("after the push, some evidence was not sent: %w", err).
		Next("Nothing is lost. To send it: git twoengines sync %s", display.ShellWord(remote.Shown(name)))
}
