package main

import (
	"context"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/verdict"
)

type replyCmd struct {
	ID     string `arg:"" name:"id" predictor:"finding" help:"The finding's id."`
	Reason string `placeholder:"WHY" help:"Why the finding is wrong; this stays on the record."`
	Rev    string `placeholder:"REV" predictor:"rev" help:"The commit (default: HEAD)."`
	targetFlags
	jsonFlag
}

func (c *replyCmd) Run(ctx context.Context, ui *console.Console) error {
	g, err := gate.Open(ctx, ui, gate.Request{Rev: c.Rev, Into: c.Into, Base: c.Base, Isolated: true})
	if err != nil {
		return err
	}
	defer g.Close()
	finding, err := reviewing.Reply(ctx, g, c.ID, c.Reason)
	if err != nil {
		return err
	}
	ui.Notef("The next git twoengines run puts this to %s. A finding gets one hearing until the work changes.",
		strings.Join(finding.Awaited(), " and "))
	return c.print(ui, finding, func() { report.Findings(ui.Out, []verdict.Standing{finding}) })
}
