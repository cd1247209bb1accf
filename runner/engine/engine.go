// Package engine puts one question to a reviewer and returns its answer.
//
// The built-in engines run an agent CLI that can read the checkout and nothing
// else, out of reach of any agent configuration in it. Every other engine is a
// shell command.
//
// Errors and activity quote the engine, so escape them before printing.
package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/verdict/record"
)

const (
	defaultEffort  = "high" // the CLIs default to less
	defaultTimeout = 20 * time.Minute
	readOnly       = "read-only"
)

// Engine is a reviewer. It is safe for concurrent use.
type Engine interface {
	Ask(ctx context.Context, req Request) (Reply, error)
}

// Request is one question.
type Request struct {
	Prompt   string
	Schema   string       // JSON schema of the answer; empty allows any text
	Dir      string       // the checkout, which the engine may read
	Activity func(string) // optional; told what the engine does, such as "reading sum.sh"

	building bool // a builder need not say anything
}

// Reply is an engine's answer.
type Reply struct {
	Text  string       // not checked against the schema
	Usage record.Usage // filled as far as it is known, even on error
	// Unmeasured is true of a custom engine, whose answer may state its usage.
	Unmeasured bool
}

// Config chooses an engine and its settings.
type Config struct {
	Name      string
	Command   string        // makes it a custom engine, whatever its name
	Model     string        // empty means the engine's own choice
	Effort    string        // empty means high
	BudgetUSD float64       // for each call; zero means no cap
	Timeout   time.Duration // for each call; zero means 20 minutes
	// Sandbox is "read-only" (the default), "workspace-write" or
	// "danger-full-access". Use the last two only in a private checkout.
	Sandbox string

	Window        int    // the model's context window in tokens; zero means the registry's figure
	DeclaredMaker string // who made a model whose name does not say
	BuilderModel  string // the model that this engine writes with
}

// New returns the engine, or whatever is sure to keep it from answering. It
// starts no process.
func New(c Config) (Engine, error) {
	c.Effort = cmp.Or(c.Effort, defaultEffort)
	c.Timeout = cmp.Or(c.Timeout, defaultTimeout)
	c.Sandbox = cmp.Or(c.Sandbox, readOnly)
	if err := c.checkLimits(); err != nil {
		return nil, err
	}
	if c.Command != "" {
		return command{c}, nil
	}
	cli, known := lookUp(c.Name)
	if !known {
		return nil, fmt.Errorf("unknown engine %q: use %s, or define it with: git config %s '<shell command>'",
			c.Name, Listed(), c.key("command"))
	}
	e, err := cli.open(c)
	if err != nil {
		return nil, err
	}
	return e, nil
}

func (c Config) checkLimits() error {
	if c.Timeout < 0 {
		return fmt.Errorf("the timeout %s is negative: give one such as --timeout 20m", c.Timeout)
	}
	if c.BudgetUSD < 0 || math.IsNaN(c.BudgetUSD) || math.IsInf(c.BudgetUSD, 0) {
		return fmt.Errorf("the budget %v is not an amount of US dollars: give one such as --budget 5", c.BudgetUSD)
	}
	return c.checkChoice("sandbox", c.Sandbox, readOnly, "workspace-write", "danger-full-access")
}

func (c Config) checkChoice(setting, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s has no %s %q: choose from %s (the setting is git config %s)",
		c.Name, setting, value, strings.Join(choices, ", "), c.key(setting))
}

func (c Config) key(setting string) string { return "twoengines.engine." + c.Name + "." + setting }

// oneCall is what is known about a call before the engine says anything.
func (c Config) oneCall() record.Usage {
	return record.Usage{Engine: c.Name, Model: c.model(), Calls: 1}
}
