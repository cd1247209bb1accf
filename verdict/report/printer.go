// Package report shows evidence and decisions to people and scripts. Whatever
// came from a user, a commit or a model passes through Line or Block, so that it
// stays text.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/fatih/color"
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

func (p Printer) good(text string) string  { return p.paint(text, color.FgGreen, color.Bold) }
func (p Printer) bad(text string) string   { return p.paint(text, color.FgRed, color.Bold) }
func (p Printer) warn(text string) string  { return p.paint(text, color.FgYellow) }
func (p Printer) faint(text string) string { return p.paint(text, color.Faint) }

// Heading writes a title.
func (p Printer) Heading(text string) { p.Printf("%s", p.paint(Line(text), color.Bold)) }

// Error writes an error's first line as the cause and the rest as hints.
func (p Printer) Error(err error) {
	cause, hints, hasHints := strings.Cut(strings.TrimSpace(err.Error()), "\n")
	p.Printf("%s %s", p.bad("twoengines:"), Line(cause))
	if hasHints {
		p.indented("  ", p.advice(hints))
	}
}

func (p Printer) advice(next string) string {
	if p.ToAgent && strings.Contains(next, "git twoengines waive") {
		return "undo the cause; if it is meant, tell the person, who sees the way on with git twoengines check"
	}
	return next
}

func (p Printer) indented(indent, text string) {
	for line := range strings.Lines(Block(text)) {
		p.Printf("%s", strings.TrimRight(indent+line, " \n"))
	}
}

// Line makes text safe to print on one line of a terminal.
func Line(text string) string { return escape(text, "") }

// Block is Line for text that may have line breaks and tabs.
func Block(text string) string { return escape(strings.ReplaceAll(text, "\r\n", "\n"), "\n\t") }

func unsafe(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func escape(text, allowed string) string {
	text = strings.ToValidUTF8(text, string(utf8.RuneError))
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if unsafe(r) && !strings.ContainsRune(allowed, r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// JSON writes v for scripts, escaping also the controls that JSON leaves raw.
func JSON(w io.Writer, v any) error {
	var encoded, safe bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return err
	}
	for _, r := range encoded.String() {
		if r != '\n' && unsafe(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := safe.WriteTo(w)
	return err
}

// Count gives a number with its noun: "1 test", "2 tests".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Took rounds a duration for people.
func Took(d time.Duration) string {
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < time.Minute:
		return d.Round(100 * time.Millisecond).String()
	default:
		return d.Round(time.Second).String()
	}
}
