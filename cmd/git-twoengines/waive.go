package main

import (
	"context"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/fix"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
)

type waiveCmd struct {
	IDs    []string `arg:"" optional:"" name:"id" predictor:"finding" help:"Finding ids, 'policy' or 'review'. With none, list what blocks."`
	All    bool     `help:"Waive every open finding."`
	Reason string   `placeholder:"WHY" help:"Why it is acceptable; this stays on the record."`
	Revoke bool     `help:"Take the named waivers back."`
	Rev    string   `placeholder:"REV" predictor:"rev" help:"The commit (default: HEAD)."`
	targetFlags
	jsonFlag
}

func (c *waiveCmd) Run(ctx context.Context, ui *console.Console) error {
	g, err := gate.Open(ctx, ui, gate.Request{Rev: c.Rev, Into: c.Into, Base: c.Base, Isolated: true})
	if err != nil {
		return err
	}
	defer g.Close()
	if engine.InAgentShell() || fix.BelowBuilder(ctx, g.Repo().CommonDir) {
		return hint.Errorf("a waiver is a person's decision, and this is an agent's shell").
			Next("Fix the finding, or say why it is wrong: git twoengines reply <id> --reason '<why>'")
	}
	if len(c.IDs) == 0 && !c.All {
		if err := c.offer(ctx, ui, g); err != nil || len(c.IDs) == 0 {
			return err
		}
	}
	records, err := reviewing.Waive(ctx, g, reviewing.WaiveRequest{Of: c.IDs, All: c.All, Reason: c.Reason, Revoke: c.Revoke})
	if err != nil {
		return err
	}
	return c.print(ui, records, func() { report.Waivers(ui.Out, records) })
}

// offer lists what blocks and, on a terminal, lets the user pick.
func (c *waiveCmd) offer(ctx context.Context, ui *console.Console, g *gate.Gate) error {
	if c.Revoke {
		return hint.Errorf("name the waivers to revoke, or --all").Next("git twoengines show lists them")
	}
	open, err := reviewing.OpenFindings(ctx, g)
	if err != nil {
		return err
	}
	if err := c.print(ui, append([]verdict.Standing{}, open...), func() { report.Findings(ui.Out, open) }); err != nil {
		return err
	}
	switch {
	case len(open) == 0:
		ui.Notef("No finding blocks this commit.")
		return nil
	case !ui.Interactive || c.JSON:
		ui.Notef("To waive one: git twoengines waive <id> --reason '<why>'")
		return nil
	}
	answer, err := ui.Ask(ctx, "Waive which? Numbers, ids or 'all'; Enter for none:", "")
	for _, word := range strings.Fields(strings.ReplaceAll(answer, ",", " ")) {
		picked := reviewing.Pick(open, word)
		for _, finding := range picked {
			c.IDs = append(c.IDs, finding.Key)
		}
		if len(picked) == 0 {
			c.IDs = append(c.IDs, word) // "policy" or "review", or else Waive says what is wrong
		}
	}
	if len(c.IDs) > 0 && c.Reason == "" {
		c.Reason, err = ui.Ask(ctx, "Why?", "")
	}
	return err
}
