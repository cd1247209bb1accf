package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

const (
	maxOutput = 64 << 20 // of a CLI's event stream, and of any engine's stderr
	maxAnswer = 4 << 20  // of a custom engine's stdout
	maxQuote  = 4000     // of an engine's words in an error
)

// run runs an engine's process and returns the end of its stderr. It stops the
// process as soon as its stdout passes limit or cmd.Stdout refuses a write.
func run(ctx context.Context, cmd proc.Cmd, limit int) (stderr string, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	tail := &proc.Tail{Max: maxQuote}
	cmd.Stdout = &fuse{to: cmd.Stdout, limit: limit, blow: stop}
	cmd.Stderr = &fuse{to: tail, limit: maxOutput, blow: stop}
	err = proc.Run(ctx, cmd)
	if cause := context.Cause(ctx); cause != nil {
		err = cause
	}
	return strings.TrimSpace(tail.String()), err
}

// fuse passes output on until there is too much of it, or it is refused.
type fuse struct {
	to          io.Writer
	seen, limit int
	blow        context.CancelCauseFunc
}

func (f *fuse) Write(p []byte) (n int, err error) {
	if f.seen += len(p); f.seen > f.limit {
		err = fmt.Errorf("stopped after printing more than %d MB", f.limit>>20)
	} else {
		n, err = f.to.Write(p)
	}
	if err != nil {
		f.blow(err)
	}
	return n, err
}

// A transcript follows the JSON lines that a CLI prints during one call.
type transcript interface {
	// event takes one line. An error ends the call at once.
	event(line []byte) error
	// answer returns the final answer, or why there is none.
	answer(stderr string) (string, error)
	// complaint is the CLI's latest word on what went wrong.
	complaint(stderr string) string
}

// converse runs a built-in engine to its end and returns its answer.
func converse(ctx context.Context, name string, cmd proc.Cmd, t transcript) (string, error) {
	events := &jsonLines{each: t.event}
	cmd.Stdout = events
	stderr, err := run(ctx, cmd, maxOutput)
	if last := events.flush(); err == nil {
		err = last
	}
	if err != nil {
		return "", failure(name, err, t.complaint(stderr))
	}
	text, err := t.answer(stderr)
	if err != nil {
		return "", failure(name, err, t.complaint(""))
	}
	return text, nil
}

// jsonLines is a writer that hands on each line that may hold a JSON object.
type jsonLines struct {
	each    func([]byte) error
	partial []byte
}

func (l *jsonLines) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		l.partial = append(l.partial, line...)
		if line[len(line)-1] != '\n' {
			break
		}
		if err := l.flush(); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

func (l *jsonLines) flush() error {
	line := bytes.TrimSpace(l.partial)
	l.partial = l.partial[:0]
	if len(line) == 0 || line[0] != '{' {
		return nil
	}
	return l.each(line)
}

var (
	errEmpty = errors.New("gave an empty answer")
	errTwice = errors.New("gave more than one final answer")
	errCut   = errors.New("its output ended before its answer was complete")
)

func proseError(text string) error {
	return fmt.Errorf("answered in prose, not in the format asked for: %s", quote(text))
}

// failure names the engine, what went wrong, and what the engine said about it.
func failure(name string, err error, words string) error {
	if _, late := errors.AsType[*proc.TimeoutError](err); late {
		err = fmt.Errorf("%w (allow more with --timeout)", err)
	}
	if words = quote(words); words != "" {
		return fmt.Errorf("%s: %w: %s", name, err, words)
	}
	return fmt.Errorf("%s: %w", name, err)
}

func quote(words string) string {
	words = strings.TrimSpace(words)
	if len(words) > maxQuote {
		words = fmt.Sprintf("%s... (%d more bytes)", words[:maxQuote], len(words)-maxQuote)
	}
	return strings.ToValidUTF8(words, "")
}

// report tells the caller, in one short line, what the engine is doing.
func (r Request) report(verb, object string) {
	if r.Activity == nil {
		return
	}
	object, _, _ = strings.Cut(strings.ReplaceAll(object, r.Dir+"/", ""), "\n")
	r.Activity(strings.TrimSpace(fmt.Sprintf("%s %.100s", verb, object)))
}
