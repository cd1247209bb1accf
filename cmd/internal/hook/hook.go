// Package hook answers the hook events of Claude Code and Codex. In a
// challenger session it has the builder's plan and commits reviewed, and sends
// the builder back over blocking findings.
//
// Hooks only steer an agent. What may merge is decided by the gate alone, so a
// hook that fails says so and lets the agent go on.
package hook

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
)

// Hook is the setting in which events are answered.
type Hook struct {
	Engine  string // the builder
	Review  reviewing.Options
	Console *console.Console // for diagnostics
}

// call is one event being answered.
type call struct {
	Hook
	event
	reply
	script script // the shell command, if the event has one
}

// Answer reads one event and writes the reply, if there is one.
func (h Hook) Answer(ctx context.Context, in io.Reader, out io.Writer) error {
	e, err := readEvent(in)
	if err != nil || os.Getenv(engine.ReviewerEnv) != "" {
		return err
	}
	parse := parseScript
	if engine.IsPowerShell(h.Engine, e.Tool, runtime.GOOS) {
		parse = parsePowerShell
	}
	c := &call{Hook: h, event: e, script: parse(e.Input.Command)}
	if err = c.dispatch(ctx); err != nil {
		c.notify(display.Block(hint.Text(err)))
	}
	return errors.Join(err, c.write(out, c.Name))
}

func (c *call) dispatch(ctx context.Context) error {
	switch {
	case c.Name == preTool:
		return c.beforeTool(ctx)
	case c.Name == postTool && c.Tool == "ExitPlanMode":
		return c.here(ctx, c.leftPlanMode)
	case c.Name == postTool || c.Name == toolFailure:
		return c.afterCommand(ctx)
	case c.Name == sessionStart:
		return c.here(ctx, c.begin)
	case c.Name == promptSubmit:
		return c.prompted(ctx)
	case c.Name == stop:
		return c.here(ctx, c.stopping)
	case c.Name == sessionEnd:
		return c.here(ctx, c.end)
	}
	return nil
}

// here does something in the agent's work tree, if it is in one.
func (c *call) here(ctx context.Context, do func(context.Context, *place) error) error {
	if p := c.visit(ctx, c.Dir); p != nil {
		return do(ctx, p)
	}
	return nil
}

// open pins a commit of the work tree, for work in a private checkout.
func (c *call) open(ctx context.Context, at git.WorktreePaths, rev string) (*gate.Gate, error) {
	return gate.Open(ctx, c.Console, gate.Request{Dir: at.Root, Rev: rev, Isolated: true})
}
