package main

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/alecthomas/kong"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/verdict/hint"
)

type jsonFlag struct {
	JSON bool `help:"Print the result as JSON."`
}

// print writes result as JSON if that was asked for, else lets forPeople write it.
func (f jsonFlag) print(ui *console.Console, result any, forPeople func()) error {
	if f.JSON {
		return report.JSON(ui.Out.W, result)
	}
	forPeople()
	return nil
}

// page is print for results that can fill a screen.
func (f jsonFlag) page(ctx context.Context, ui *console.Console, result any, forPeople func()) error {
	if f.JSON {
		return report.JSON(ui.Out.W, result)
	}
	return ui.Page(ctx, func() error { forPeople(); return nil })
}

// runCommand runs the parsed command. If it fails before it has printed
// anything, a script that asked for JSON still gets an object.
func runCommand(command *kong.Context, ui *console.Console) error {
	if !slices.ContainsFunc(command.Flags(), func(f *kong.Flag) bool { return f.Name == "json" && f.Target.Bool() }) {
		return command.Run()
	}
	stdout := &watchedWriter{to: ui.Out.W}
	ui.Out.W = stdout
	err := command.Run()
	if _, explained := errors.AsType[exitStatus](err); err == nil || explained || stdout.used {
		return err
	}
	return errors.Join(err, report.JSON(stdout, struct {
		Error string `json:"error"`
	}{hint.Text(err)}))
}

type watchedWriter struct {
	to   io.Writer
	used bool
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	w.used = w.used || len(p) > 0
	return w.to.Write(p)
}
