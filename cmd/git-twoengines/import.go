package main

import (
	"context"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/fork"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/verdict/display"
)

type importCmd struct {
	Remote string `arg:"" predictor:"remote" help:"The fork: a remote or a URL."`
	Range  string `arg:"" predictor:"rev" help:"The pull request's commits, as <base>..<head>."`
	Trust  bool   `help:"The fork's owner is on the team, so take the evidence even if no listed key signed it."`
	intoFlag
	jsonFlag
}

func (c *importCmd) Run(ctx context.Context, ui *console.Console) error {
	g, err := gate.Open(ctx, ui, gate.Request{Into: c.Into, Isolated: true, AnyHead: true})
	if err != nil {
		return err
	}
	defer g.Close()
	result, err := fork.Import(ctx, g, fork.Request{Remote: c.Remote, Range: c.Range, Trust: c.Trust})
	if err != nil {
		return err
	}
	return c.print(ui, result, func() {
		if result.LeftOut == 0 {
			ui.Out.Printf("%s: took %s", display.Line(result.Remote), display.Count(result.Taken, "record"))
			return
		}
		ui.Out.Printf("%s: left out %s, which no listed key signed",
			display.Line(result.Remote), display.Count(result.LeftOut, "record"))
		ui.Out.Printf("  someone on the team can gate these commits: git twoengines run <head>, then git twoengines sync")
		ui.Out.Printf("  if the fork's owner is on the team, add --trust")
	})
}
