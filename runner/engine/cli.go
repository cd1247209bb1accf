package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/hint"
)

// installedCLI is a built-in engine whose program was found.
type installedCLI struct {
	config   Config
	cli      builtIn
	program  program
	upToDate atomic.Bool
}

func (b builtIn) open(c Config) (*installedCLI, error) {
	if err := b.check(c); err != nil {
		return nil, err
	}
	found, err := findProgram(b.name)
	if err != nil {
		return nil, unavailable(b.name, hint.For(err).Next("Install it and log in: %s", b.installCommand()))
	}
	if os.Getenv(codexNoNetwork) == "1" {
		return nil, unavailable(b.name, fmt.Errorf("%s cannot reach its model from Codex's sandbox, which has no network: "+
			"run this command again with escalated permissions, or in a terminal of your own", b.name))
	}
	return &installedCLI{config: c, cli: b, program: found}, nil
}

func (e *installedCLI) Ask(ctx context.Context, req Request) (Reply, error) {
	state := &callState{req: req, usage: e.config.oneCall()}
	text, err := e.ask(ctx, state, e.cli.prepare)
	return Reply{Text: text, Usage: state.usage}, state.classify(ctx, err)
}

func (e *installedCLI) ask(ctx context.Context, state *callState, prepare preparer) (string, error) {
	dir, remove, err := scratchDir(ctx, e.config.Timeout+3*probeTimeout)
	if err != nil {
		return "", err
	}
	defer remove()
	c := call{Config: e.config, prober: prober{e.cli, e.program, dir}, callState: state}
	// An older CLI may silently ignore a setting that confines it.
	if !e.upToDate.Load() {
		if err := c.checkVersion(ctx); err != nil {
			return "", err
		}
		e.upToDate.Store(true)
	}
	cmd, t, err := prepare(ctx, c)
	if err != nil {
		return "", err
	}
	return runCLI(ctx, cmd, t, state)
}

// call is one question on its way to a CLI. The prober's folder is private to
// the call, and is removed after it.
type call struct {
	Config
	prober
	*callState
}

// command starts the CLI in dir with the prompt on stdin.
func (c call) command(dir, prompt string, env []string, args ...string) proc.Cmd {
	cmd := c.program.command(args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Timeout = dir, env, strings.NewReader(prompt), c.Timeout
	return cmd
}

// write puts a file in the call's folder and returns its path.
func (c call) write(name string, content []byte) (string, error) {
	file := filepath.Join(c.dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return "", err
	}
	return file, os.WriteFile(file, content, 0o600)
}

// inCheckout comes first because a prompt that starts with a slash is a command.
const inCheckout = "The repository is checked out in your working directory.\n\n"

// promptWithSchema is the prompt for a CLI that has no flag for the answer's schema.
func (r Request) promptWithSchema() string {
	if r.Schema == "" {
		return r.Prompt
	}
	return r.Prompt + "\n\nYour last message must be one JSON object that fits this schema:\n" + r.Schema + "\n"
}

// refuseSandbox is for a CLI that is given no tool to write with.
func (c Config) refuseSandbox() error {
	if c.Sandbox == readOnly {
		return nil
	}
	return hint.Errorf("%s only ever reads, so it has no sandbox %q", c.Name, c.Sandbox).
		Next("git config --unset %s", c.key("sandbox"))
}

// refuseBudget is for a CLI that cannot stop at an amount of money.
func (c Config) refuseBudget() error {
	if c.BudgetUSD == 0 {
		return nil
	}
	return hint.Errorf("%s cannot keep to a budget", c.Name).
		Next("Drop --budget and %s. To cap %s alone: git config %s %s",
			c.key("budget"), Claude, Config{Name: Claude}.key("budget"), dollars(c.BudgetUSD))
}
