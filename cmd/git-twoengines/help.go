package main

import (
	"context"

	"github.com/alecthomas/kong"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/manual"
	"example.com/git-twoengines/verdict/hint"
)

type helpCmd struct {
	Command []string `arg:"" optional:"" predictor:"command" help:"The command to explain."`
	Man     bool     `help:"Print the source of the man page."`
}

// Run exists because git answers `git twoengines --help` itself, with man.
func (c *helpCmd) Run(ui *console.Console, parser *kong.Kong) error {
	if c.Man {
		return manual.Man(ui.Out.W, parser.Model)
	}
	about, err := kong.Trace(parser, c.Command)
	if err != nil {
		return err
	}
	if about.Error != nil {
		return usageError(about.Error, about)
	}
	return about.PrintUsage(false)
}

// pagedHelp prints for both -h and the help command.
func pagedHelp(ctx context.Context, ui *console.Console) kong.HelpPrinter {
	return func(options kong.HelpOptions, about *kong.Context) error {
		return ui.Page(ctx, func() error {
			about.Stdout = ui.Out.W
			return manual.Help(options, about)
		})
	}
}

// usageError adds the next step to kong's complaint.
func usageError(err error, about *kong.Context) error {
	if about == nil || about.Selected() == nil {
		return hint.For(err).Next("To list the commands: git twoengines help")
	}
	command := about.Selected()
	examples := manual.Examples(command)
	if len(examples) > 0 {
		err = hint.For(err).Next("For example: %s", examples[0].Line)
	}
	return hint.For(err).Next("For its arguments and flags: git twoengines help %s", manual.Path(command))
}
