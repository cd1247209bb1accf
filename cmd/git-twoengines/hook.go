package main

import (
	"context"
	"io"
	"os"

	"golang.org/x/term"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/hook"
	"example.com/git-twoengines/verdict/hint"
)

type hookCmd struct {
	Engine string `required:"" placeholder:"NAME" predictor:"engine" help:"The agent that sends the event: a built-in or custom engine."`
}

// Run fails on nothing that an agent sends: to an agent, a failing hook is noise at best.
func (c *hookCmd) Run(ctx context.Context, ui *console.Console) error {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return hint.Errorf("hook reads an agent's event on stdin, and the plugin calls it").
			Next("To start a challenger session, type /twoengines:challenger in your agent")
	}
	h := hook.Hook{Engine: c.Engine, Review: unattendedReview().options(), Console: console.Plain(io.Discard, ui.Err.W)}
	if err := h.Answer(ctx, os.Stdin, ui.Out.W); err != nil {
		ui.Err.Error(err)
	}
	return nil
}

// unattendedReview takes review's variables, but not BUILDER: that would speak for other people's commits.
func unattendedReview() reviewFlags {
	return reviewFlags{
		Reviewer: os.Getenv("REVIEWER"), Model: os.Getenv("REVIEW_MODEL"),
		Timeout: os.Getenv("REVIEW_TIMEOUT_SECONDS"), Prompt: os.Getenv("REVIEW_PROMPT"),
	}
}
