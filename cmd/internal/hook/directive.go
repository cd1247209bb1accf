package hook

import (
	"context"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/session"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/loop"
)

// parseDirective reads a prompt that starts with one of the plugin's commands,
// which take a / in Claude Code and a $ in Codex.
func parseDirective(prompt string) (name string, args []string) {
	words := strings.Fields(prompt)
	for _, name := range []string{"challenger", "waive"} {
		if len(words) > 0 && (words[0] == "/twoengines:"+name || words[0] == "$twoengines:"+name) {
			return name, words[1:]
		}
	}
	return "", nil
}

func isDirective(prompt string) bool {
	name, _ := parseDirective(prompt)
	return name != ""
}

// prompted is the one event that a person's typing causes.
func (c *call) prompted(ctx context.Context) error {
	name, args := parseDirective(c.Prompt)
	if name == "" {
		return c.here(ctx, c.newTurn)
	}
	var err error
	switch p := c.visit(ctx, c.Dir); {
	case p == nil:
		err = hint.Errorf("this folder is in no git work tree").Next("Start the agent in one")
	case !c.fromPerson(p):
		err = hint.Errorf("this came from an agent's shell, or while another agent runs a command in this work tree").
			Next("A person can use git twoengines in a terminal")
	case name == "waive":
		err = waive(ctx, c, p, args)
	default:
		err = c.switchMode(ctx, p, args)
	}
	if err != nil {
		c.refuseWith("twoengines: " + display.Block(hint.Text(err)))
	}
	return nil
}

// fromPerson reports whether the agent's own process sent the event, rather
// than a command that a builder runs.
func (c *call) fromPerson(p *place) bool {
	if !engine.StartedAsHook(c.Engine) {
		return false
	}
	// A command can drop those marks, but not the fact that it is running.
	const abandoned = time.Hour
	sessions, _ := p.store.List()
	return c.Subagent == "" && !slices.ContainsFunc(sessions, func(s session.Session) bool {
		w := readWatch(p.store, s.ID)
		t := w.Trees[p.Root]
		return t != nil && len(t.Running) > 0 && time.Since(t.Seen) < abandoned && w.Agent != proc.Starter()
	})
}

// switchMode lets the prompt through, since words after the mode are a task.
func (c *call) switchMode(ctx context.Context, p *place, args []string) error {
	mode := loop.Strict
	if len(args) > 0 {
		if named := loop.Mode(strings.ToLower(args[0])); named.On() || named == loop.Off {
			mode = named
		}
	}
	if err := p.choose(ctx, mode); err != nil {
		return err
	}
	c.tell(Briefing(mode))
	c.notify("the challenger is " + string(mode) + " for this session")
	return c.newTurn(ctx, p)
}
