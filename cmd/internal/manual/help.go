// Package manual turns kong's model of the command line into help, a man page
// and shell completions, so that none of them can fall behind the commands.
package manual

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/git-twoengines/cmd/internal/console"
)

// examples has a command line on each line, without "git twoengines", and maybe a comment.
//
//go:embed examples.txt
var examples string

// Example is a whole command line, and what it is for where that is not plain.
type Example struct {
	Line, Purpose string
}

// Examples returns the examples of the command and its subcommands.
func Examples(command *kong.Node) []Example {
	var found []Example
	for line := range strings.Lines(examples) {
		line, purpose, _ := strings.Cut(strings.TrimSpace(line), " # ")
		if strings.HasPrefix(line+" ", Path(command)+" ") {
			found = append(found, Example{"git twoengines " + strings.TrimSpace(line), purpose})
		}
	}
	return found
}

// Path is the words that select a command; kong's own lists the aliases too.
func Path(command *kong.Node) string {
	if command == nil || command.Parent == nil {
		return ""
	}
	return strings.TrimSpace(Path(command.Parent) + " " + command.Name)
}

// Help is kong's help followed by examples, or by where to start.
func Help(options kong.HelpOptions, ctx *kong.Context) error {
	for _, command := range ctx.Model.Children {
		if command.Hidden { // kong would print its group's heading, even over nothing
			command.Group = ctx.Model.Children[0].Group
		}
	}
	// Asked about `session`, kong would explain only its default subcommand.
	if command := ctx.Selected(); command != nil && command.Parent.DefaultCmd == command && !slices.Contains(ctx.Args, command.Name) {
		ctx.Path = slices.DeleteFunc(ctx.Path, func(step *kong.Path) bool { return step.Command == command })
	}
	ctx.Model.HelpFlag = nil // drops kong's closing advice to use --help, a flag that git may take for itself
	if err := kong.DefaultHelpPrinter(options, ctx); err != nil {
		return err
	}
	out := console.Printer{W: ctx.Stdout}
	if ctx.Selected() == nil {
		out.Printf("\nFor a command's flags and examples: git twoengines help <command>")
		out.Printf("New here? git twoengines demo shows the whole job in a throwaway repository.")
		return nil
	}
	for i, example := range Examples(ctx.Selected()) {
		if i == 0 {
			out.Printf("\nExamples:")
		}
		out.Printf("  %s", example.Line)
		if example.Purpose != "" {
			out.Printf("      %s", example.Purpose)
		}
	}
	return nil
}

// Commands lists the visible commands under node, each before its own subcommands.
func Commands(node *kong.Node) []*kong.Node {
	var commands []*kong.Node
	for _, child := range node.Children {
		if !child.Hidden {
			commands = append(append(commands, child), Commands(child)...)
		}
	}
	return commands
}
