package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"example.com/git-twoengines/cmd/internal/audit"
	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/verdict/hint"
)

type reportCmd struct {
	Range  []string `arg:"" optional:"" predictor:"rev" help:"The commits, as for git log (default: what HEAD brings to the target)."`
	Format *string  `enum:"html,markdown,sarif" placeholder:"FORMAT" xor:"format" help:"html, markdown or sarif (default: by the ending of --output, else markdown)."`
	Output string   `short:"o" placeholder:"FILE" help:"Write to this file instead of stdout."`
	JSON   bool     `xor:"format" help:"Print the result as JSON."`
	intoFlag
}

func (c *reportCmd) Run(ctx context.Context, ui *console.Console) error {
	evidence, err := c.gather(ctx, ui)
	if err != nil {
		return err
	}
	// Made whole first, so that a failure leaves an earlier file as it was.
	var text bytes.Buffer
	if err := c.writer()(&text, evidence); err != nil {
		return err
	}
	if c.Output == "" || c.Output == "-" {
		_, err = text.WriteTo(ui.Out.W)
		return err
	}
	if err := os.WriteFile(c.Output, text.Bytes(), 0o666); err != nil { // the umask decides
		return hint.Errorf("cannot write the report: %w", err).
			Next("Give -o a file in a folder that exists and that you may write to")
	}
	return nil
}

func (c *reportCmd) gather(ctx context.Context, ui *console.Console) (audit.RangeReport, error) {
	commits, err := audit.Open(ctx, ui, c.Into, c.Range)
	if err != nil {
		return audit.RangeReport{}, err
	}
	defer commits.Close()
	defer audit.NoteIfUnfetched(commits.Gate())
	if len(c.Range) == 0 {
		if err := commits.NarrowToBranch(); err != nil {
			return audit.RangeReport{}, err
		}
	}
	evidence, err := commits.RangeReport(ctx)
	if err != nil {
		return evidence, err
	}
	if evidence.Sessions, err = commits.Timelines(evidence.Commits); err != nil {
		ui.Notef("the report leaves out sessions that cannot be read: %v", err)
	}
	return evidence, nil
}

func (c *reportCmd) writer() func(io.Writer, audit.RangeReport) error {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(c.Output), "."))
	if c.Format != nil {
		format = *c.Format
	}
	switch {
	case c.JSON:
		return func(w io.Writer, d audit.RangeReport) error { return report.JSON(w, d) }
	case format == "html" || format == "htm":
		return report.HTML
	case format == "sarif":
		return report.SARIF
	default:
		return report.Markdown
	}
}
