// Package console is the user's terminal or pipes: results on stdout, progress
// and questions on stderr.
package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"example.com/git-twoengines/verdict/display"
)

// Console is where a command talks to its user.
type Console struct {
	Out Printer
	Err Printer
	// Interactive is set when a person can answer questions.
	Interactive bool

	in       *bufio.Reader
	live     *live // nil unless stderr is a terminal
	pageable bool
}

// Standard returns the console of this process.
func Standard() *Console {
	isTerminal := func(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
	capable := os.Getenv("TERM") != "dumb"
	colour := capable && os.Getenv("NO_COLOR") == ""
	// With pager.twoengines set, git has put its pager between us and the terminal.
	paged := os.Getenv("GIT_PAGER_IN_USE") == "true"
	c := &Console{
		Out:         Printer{W: os.Stdout, Color: colour && (paged || isTerminal(os.Stdout))},
		Err:         Printer{W: os.Stderr, Color: colour && isTerminal(os.Stderr)},
		Interactive: isTerminal(os.Stdin) && isTerminal(os.Stderr),
		in:          bufio.NewReader(os.Stdin),
		pageable:    isTerminal(os.Stdout),
	}
	if capable && isTerminal(os.Stderr) {
		c.live = &live{file: os.Stderr}
	}
	return c
}

// Plain returns a console that writes plain lines and has nobody to ask.
func Plain(out, diagnostics io.Writer) *Console {
	return &Console{Out: Printer{W: out}, Err: Printer{W: diagnostics}, in: bufio.NewReader(strings.NewReader(""))}
}

// Notef tells the user something on the way, on one line.
func (c *Console) Notef(format string, args ...any) {
	c.live.aside(func() { c.Err.Printf("%s", display.Line(fmt.Sprintf(format, args...))) })
}

// Ask returns the user's answer, or fallback for a bare Enter.
func (c *Console) Ask(ctx context.Context, question, fallback string) (string, error) {
	_, _ = fmt.Fprintf(c.Err.W, "%s ", display.Line(question))
	type reply struct {
		line string
		err  error
	}
	replies := make(chan reply, 1)
	go func() {
		line, err := c.in.ReadString('\n')
		replies <- reply{line, err}
	}()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case r := <-replies:
		if answer := strings.TrimSpace(r.line); answer != "" {
			return answer, nil
		}
		if r.err != nil {
			return "", errors.New("the input ended before the question was answered")
		}
		return fallback, nil
	}
}

// Confirm asks a yes-or-no question until it gets one of them.
func (c *Console) Confirm(ctx context.Context, question string, fallback bool) (bool, error) {
	choices := " [y/N]"
	if fallback {
		choices = " [Y/n]"
	}
	for {
		answer, err := c.Ask(ctx, question+choices, "")
		switch strings.ToLower(answer) {
		case "":
			return fallback && err == nil, err
		case "y", "yes":
			return true, nil
		case "n", "no":
			return false, nil
		}
	}
}
