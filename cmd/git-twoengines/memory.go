package main

import (
	"context"
	"slices"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/session"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/verdict/hint"
)

type memoryCmd struct {
	List   memoryListCmd   `cmd:"" default:"withargs" help:"List what sessions proposed to remember, and what you accepted."`
	Accept memoryAcceptCmd `cmd:"" help:"Open every later session in this repository with these."`
	Reject memoryRejectCmd `cmd:"" help:"Turn proposals down, or take accepted ones back."`
}

type memoryListCmd struct {
	All bool `help:"Include the rejected ones."`
	jsonFlag
}

func (c *memoryListCmd) Run(ctx context.Context, ui *console.Console) error {
	store, err := openSessions(ctx)
	if err != nil {
		return err
	}
	memories, err := store.Memories()
	if err != nil {
		return err
	}
	memories = slices.DeleteFunc(memories, func(m session.Memory) bool { return m.State == session.Rejected && !c.All })
	if len(memories) == 0 {
		ui.Notef("Nothing is proposed or accepted. A challenger session makes proposals when it ends.")
	}
	return c.print(ui, memories, func() { session.PrintMemories(ui.Out, memories) })
}

type memoryDecision struct {
	IDs []string `arg:"" name:"id" help:"Ids from memory list."`
	jsonFlag
}

type (
	memoryAcceptCmd struct{ memoryDecision }
	memoryRejectCmd struct{ memoryDecision }
)

func (c *memoryAcceptCmd) Run(ctx context.Context, ui *console.Console) error {
	return c.decide(ctx, ui, session.Accepted)
}

func (c *memoryRejectCmd) Run(ctx context.Context, ui *console.Console) error {
	return c.decide(ctx, ui, session.Rejected)
}

func (c *memoryDecision) decide(ctx context.Context, ui *console.Console, state session.State) error {
	if engine.InAgentShell() {
		return hint.Errorf("what later sessions are told is a person's decision, and this is an agent's shell").
			Next("A person can run this in a terminal")
	}
	store, err := openSessions(ctx)
	if err != nil {
		return err
	}
	decided, err := store.Decide(ctx, c.IDs, state)
	if err != nil {
		return err
	}
	return c.print(ui, decided, func() { session.PrintMemories(ui.Out, decided) })
}
