package console

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
)

// Printer writes for a person. A failed write is not reported: the exit code
// carries the result.
type Printer struct {
	W     io.Writer
	Color bool
	// ToAgent leaves out advice that only a person may follow.
	ToAgent bool
}

// Printf writes a line of our own making; its arguments must be safe already.
func (p Printer) Printf(format string, args ...any) { _, _ = fmt.Fprintf(p.W, format+"\n", args...) }

func (p Printer) paint(text string, attributes ...color.Attribute) string {
	if !p.Color {
		return text
	}
	brush := color.New(attributes...)
	brush.EnableColor()
	return brush.Sprint(text)
}

// Good, Bad, Warn and Faint colour text, where colour is on.
func (p Printer) Good(text string) string  { return p.paint(text, color.FgGreen, color.Bold) }
func (p Printer) Bad(text string) string   { return p.paint(text, color.FgRed, color.Bold) }
func (p Printer) Warn(text string) string  { return p.paint(text, color.FgYellow) }
func (p Printer) Faint(text string) string { return p.paint(text, color.Faint) }

// Heading writes a title.
func (p Printer) Heading(text string) { p.Printf("%s", p.paint(display.Line(text), color.Bold)) }

// Error writes an error's first line as the cause and the rest as hints.
func (p Printer) Error(err error) {
	cause, hints, hasHints := strings.Cut(strings.TrimSpace(hint.Text(err)), "\n")
	p.Printf("%s %s", p.Bad("twoengines:"), display.Line(cause))
	if hasHints {
		p.Indented("  ", p.Advice(hints))
	}
}

// Advice is the next step as this reader may take it.
func (p Printer) Advice(next string) string {
	forPerson := func(step string) bool { return strings.Contains(step, "git twoengines waive") }
	if !p.ToAgent || !forPerson(next) {
		return next
	}
	steps := slices.DeleteFunc(strings.Split(next, "\n"), forPerson)
	if len(steps) == 0 {
		steps = []string{"undo the cause"}
	}
	return strings.Join(append(steps, "or tell the person, who sees another way with git twoengines check"), "\n")
}

// Indented writes text of several lines.
func (p Printer) Indented(indent, text string) {
	for line := range strings.Lines(display.Block(text)) {
		p.Printf("%s", strings.TrimRight(indent+line, " \n"))
	}
}
