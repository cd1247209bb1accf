package main

import (
	"cmp"
	"context"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/report"
)

type logCmd struct {
	Range    []string `arg:"" optional:"" predictor:"rev" help:"The commits, as for git log (default: HEAD's history)."`
	MaxCount uint     `short:"n" placeholder:"N" help:"Stop after this many commits."`
	intoFlag
	jsonFlag
}

func (c *logCmd) Run(ctx context.Context, ui *console.Console) error {
	commits, err := audit.Open(ctx, ui, c.Into, c.Range)
	if err != nil {
		return err
	}
	defer commits.Close()
	defer audit.NoteIfUnfetched(commits.Gate())
	if !c.JSON {
		return ui.Page(ctx, func() error {
			out, flush := ui.Buffered()
			return cmp.Or(commits.Log(int(c.MaxCount), func(e audit.Entry) error { return report.Entry(out, e) }), flush())
		})
	}
	out, flush := ui.Buffered()
	// After a failure the array stays open, so that no script takes it for the whole range.
	list := report.JSONList{W: out.W}
	if err = commits.Log(int(c.MaxCount), func(e audit.Entry) error { return list.Add(e) }); err == nil {
		err = list.End()
	}
	return cmp.Or(err, flush())
}
