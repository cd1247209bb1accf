package engine

import (
	"context"
	"strconv"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

// command is a custom engine: a shell command that reads the prompt on stdin
// and prints its answer.
type command struct{ Config }

func (c command) Ask(ctx context.Context, req Request) (Reply, error) {
	budget := ""
	if c.BudgetUSD > 0 {
		budget = dollars(c.BudgetUSD)
	}
	var answer strings.Builder
	cmd := proc.Shell(c.Command, req.Dir, c.Timeout)
	cmd.Stdin, cmd.Stdout = strings.NewReader(req.Prompt), &answer
	cmd.Env = reviewerEnviron(
		"TWOENGINES_ENGINE="+c.Name, "TWOENGINES_MODEL="+c.Model, "TWOENGINES_EFFORT="+c.Effort,
		"TWOENGINES_BUDGET="+budget, "TWOENGINES_SANDBOX="+c.Sandbox, "TWOENGINES_SCHEMA="+req.Schema)

	state := callState{usage: c.oneCall()}
	stderr, err := run(ctx, cmd, maxAnswer)
	if err == nil && !req.building && strings.TrimSpace(answer.String()) == "" {
		err = errEmpty
	}
	if err == nil {
		return Reply{Text: answer.String(), Usage: state.usage, Unmeasured: true}, nil
	}
	state.trouble = stderr
	if proc.Status(err) > 0 { // tools differ in where they print their errors
		state.trouble += "\n" + answer.String()
	}
	state.heard(answer.String())
	return Reply{Usage: state.usage}, state.classify(ctx, failure(c.Name, err, state.trouble))
}

func dollars(amount float64) string { return strconv.FormatFloat(amount, 'f', -1, 64) }
