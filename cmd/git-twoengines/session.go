package main

import (
	"context"
	"errors"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/hook"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/cmd/internal/session"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/verdict/hint"
)

type sessionCmd struct {
	List      sessionListCmd      `cmd:"" default:"withargs" help:"List the sessions, newest first."`
	Show      sessionShowCmd      `cmd:"" help:"Show a session's timeline, cost and summary."`
	Start     sessionStartCmd     `cmd:"" help:"From an agent's shell, make its session a challenger session."`
	Summarise sessionSummariseCmd `cmd:"" help:"Have an engine sum a session up and propose memories, as happens when it ends."`
}

func openSessions(ctx context.Context) (session.Store, error) {
	repo, err := git.Open(ctx, "", git.Options{})
	if err != nil {
		return session.Store{}, err
	}
	defer repo.Close()
	return session.In(repo.CommonDir), nil
}

type sessionListCmd struct{ jsonFlag }

func (c *sessionListCmd) Run(ctx context.Context, ui *console.Console) error {
	store, err := openSessions(ctx)
	if err != nil {
		return err
	}
	sessions, unreadable := store.List()
	if len(sessions) == 0 && unreadable == nil {
		ui.Notef("There is no session yet. Start one in your agent with /twoengines:challenger")
	}
	return errors.Join(unreadable, c.print(ui, sessions, func() { session.PrintList(ui.Out, sessions) }))
}

type sessionShowCmd struct {
	ID string `arg:"" optional:"" help:"The session's id, or its start (default: the newest)."`
	jsonFlag
}

func (c *sessionShowCmd) Run(ctx context.Context, ui *console.Console) error {
	store, err := openSessions(ctx)
	if err != nil {
		return err
	}
	one, err := store.Find(c.ID)
	if err != nil {
		return err
	}
	return c.page(ctx, ui, one, func() { one.Print(ui.Out) })
}

type sessionSummariseCmd sessionShowCmd

func (c *sessionSummariseCmd) Run(ctx context.Context, ui *console.Console) error {
	g, err := gate.Open(ctx, ui, gate.Request{Isolated: true})
	if err != nil {
		return err
	}
	defer g.Close()
	store := session.In(g.Repo().CommonDir)
	one, err := store.Find(c.ID)
	if err != nil {
		return err
	}
	opts := unattendedReview().options()
	opts.Builder = one.Engine
	if err := store.Summarise(ctx, one, func(prompt, schema string) (engine.Reply, error) {
		return reviewing.Consult(ctx, g, opts, prompt, schema)
	}); err != nil {
		return err
	}
	return (&sessionShowCmd{ID: one.ID, jsonFlag: c.jsonFlag}).Run(ctx, ui)
}

type sessionStartCmd struct {
	Mode string `arg:"" optional:"" enum:"strict,advise" default:"strict" help:"strict sends the builder back over findings; advise only tells it."`
}

// Run only confirms: the plugin's hook sees this command coming and starts the session.
func (*sessionStartCmd) Run(ui *console.Console) error {
	ids := engine.CallingSessions()
	if len(ids) == 0 {
		return hint.Errorf("this is no agent's shell").
			Next("Type /twoengines:challenger in your agent, or for every session: git config twoengines.challenger strict")
	}
	for _, id := range ids {
		if mode := hook.Mode(".", id); mode.On() {
			ui.Out.Printf("%s", hook.Briefing(mode))
			return nil
		}
	}
	return hint.Errorf("the plugin's hooks did not run, so nothing will be reviewed").
		Next("Tell the person to install the plugin twoengines@twoengines and, in Codex, to trust its hooks with /hooks")
}
