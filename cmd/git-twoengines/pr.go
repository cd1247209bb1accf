package main

import (
	"context"
	"errors"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pr"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

type prCmd struct {
	Merge  bool   `help:"Merge it if its head has not moved, then verify that the merged tree is the tested one."`
	Method string `enum:"merge,squash,rebase" default:"merge" help:"How GitHub merges: merge, squash or rebase. audit covers the last two only with audit.squash in the policy."`
	Title  string `placeholder:"TEXT" help:"The title (default: the first commit's subject)."`
	Into   string `placeholder:"BRANCH" predictor:"branch" help:"The pull request's base (default: the target)."`
	jsonFlag
}

func (c *prCmd) Run(ctx context.Context, ui *console.Console) error {
	g, err := gate.Open(ctx, ui, gate.Request{Into: c.Into})
	if err != nil {
		return err
	}
	defer g.Close()
	result, stepErr := pr.Submit(ctx, g, pr.Options{Title: c.Title, Merge: c.Merge, Method: c.Method})
	if stepErr != nil && result.Number == 0 {
		return stepErr
	}
	err = errors.Join(stepErr, c.print(ui, result, func() { c.show(ui.Out, result) }))
	if err == nil && !result.Decision.Mergeable {
		return exitNo
	}
	return err
}

func (c *prCmd) show(out console.Printer, result pr.Result) {
	report.Decision(out, result.Decision)
	if result.Created {
		out.Printf("Opened %s", display.Line(result.URL))
	} else if result.Number != 0 {
		out.Printf("Updated %s", display.Line(result.URL))
	}
	if !result.Verified {
		return
	}
	out.Printf("Merged as %s, whose tree is the tested one", record.Short(result.MergeCommit))
	if c.Method != "merge" && !result.SquashCounts {
		out.Printf("git twoengines audit will show the %s as uncovered; %s", c.Method, advice.AllowSquash)
	}
}
