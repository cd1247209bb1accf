package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

type reviewCmd struct {
	Args []string `arg:"" optional:"" name:"rev-or-paths" predictor:"rev" help:"The commit (default: HEAD); with --worktree or --all, paths to limit the review to."`
	reviewFlags
	Worktree    bool   `xor:"scope" help:"Advice only: review the uncommitted and untracked changes."`
	All         bool   `xor:"scope" help:"Advice only: review the whole tree."`
	Plan        string `xor:"scope" placeholder:"FILE" help:"Advice only: review the plan in a file."`
	Interactive bool   `xor:"scope,mode" short:"i" help:"Ask step by step what to run."`
	DryRun      bool   `xor:"mode" help:"Print the prompt and its size, and call nothing."`
	commitFlags
	jsonFlag
}

func (c *reviewCmd) Run(ctx context.Context, ui *console.Console) error {
	rev, scope, err := c.subject()
	if err != nil {
		return err
	}
	request := c.request(rev)
	request.Isolated = request.Isolated || scope != nil || c.DryRun
	g, err := gate.Open(ctx, ui, request)
	if err != nil {
		return err
	}
	defer g.Close()
	switch {
	case c.Interactive:
		return c.interview(ctx, ui, g)
	case c.DryRun:
		return c.dryRun(ctx, ui, g, scope)
	default:
		return c.review(ctx, ui, g, scope)
	}
}

// subject returns the commit to review, or the scope of an advisory review.
func (c *reviewCmd) subject() (rev string, scope *reviewing.Scope, err error) {
	switch {
	case c.Worktree || c.All:
		return "", &reviewing.Scope{Uncommitted: c.Worktree, All: c.All, Paths: c.Args}, nil
	case len(c.Args) > 1 || len(c.Args) > 0 && c.Plan != "":
		return "", nil, errors.New("evidence covers a whole commit, so paths go only with --worktree or --all")
	case c.Plan != "":
		plan, err := os.ReadFile(c.Plan)
		if err == nil && strings.TrimSpace(string(plan)) == "" {
			err = fmt.Errorf("%s is empty", c.Plan)
		}
		if err != nil {
			return "", nil, fmt.Errorf("--plan must name a file with the plan in it: %w", err)
		}
		return "", &reviewing.Scope{Plan: string(plan)}, nil
	}
	return strings.Join(c.Args, ""), nil, nil
}

func (c *reviewCmd) review(ctx context.Context, ui *console.Console, g *gate.Gate, scope *reviewing.Scope) (err error) {
	var result reviewing.Result
	if scope == nil {
		result, err = reviewing.Review(ctx, g, c.options())
	} else {
		result, err = reviewing.Advise(ctx, g, c.options(), *scope)
	}
	if err != nil {
		return err
	}
	if err := c.print(ui, result, func() { report.Review(ui.Out, result) }); err != nil || result.Verdict == record.Accept {
		return err
	}
	if scope == nil {
		ui.Notef("Fix the code and commit, then: git twoengines run")
	}
	return exitMustChange
}

func (c *reviewCmd) dryRun(ctx context.Context, ui *console.Console, g *gate.Gate, scope *reviewing.Scope) (err error) {
	var prompts prompt.Set
	if scope == nil {
		prompts, err = reviewing.Prompts(ctx, g, c.options())
	} else {
		prompts, err = reviewing.AdvicePrompts(ctx, g, c.options(), *scope)
	}
	if err != nil {
		return err
	}
	draft := struct {
		Bytes   int      `json:"bytes"`
		Prompts []string `json:"prompts"`
	}{Bytes: prompts.Size()}
	for _, part := range prompts {
		draft.Prompts = append(draft.Prompts, part.Text())
	}
	defer ui.Notef("%d bytes in %s; nothing was sent", draft.Bytes, display.Count(len(prompts), "prompt"))
	return c.page(ctx, ui, draft, func() { ui.Out.Printf("%s", display.Block(strings.Join(draft.Prompts, "\n"))) })
}
