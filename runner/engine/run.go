package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

const (
	maxOutput = 64 << 20 // of a CLI's event stream, and of any engine's stderr
	maxAnswer = 4 << 20  // of a custom engine's stdout
	maxQuote  = 4000     // of an engine's words in an error
)

// run runs an engine's process and returns the end of its stderr. It stops the
// process as soon as its stdout passes limit or one of its writers refuses a write.
func run(ctx context.Context, cmd proc.Cmd, limit int) (stderr string, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	tail := &proc.Tail{Max: maxQuote}
	cmd.Stdout = &limitedWriter{to: cmd.Stdout, limit: limit, stop: stop}
	log := io.Writer(tail)
	if cmd.Stderr != nil {
		log = io.MultiWriter(cmd.Stderr, tail)
	}
	cmd.Stderr = &limitedWriter{to: log, limit: maxOutput, stop: stop}
	err = proc.Run(ctx, cmd)
	if cause := context.Cause(ctx); cause != nil {
		err = cause
	}
	return strings.TrimSpace(tail.String()), err
}

// limitedWriter passes output on until there is too much of it, or it is refused.
type limitedWriter struct {
	to          io.Writer
	seen, limit int
	stop        context.CancelCauseFunc
}

func (f *limitedWriter) Write(p []byte) (n int, err error) {
	f.seen += len(p)
	if f.seen > f.limit {
		err = fmt.Errorf("stopped after printing more than %d MB", f.limit>>20)
	} else {
		n, err = f.to.Write(p)
	}
	if err != nil {
		f.stop(err)
	}
	return n, err
}

// A transcript follows the JSON lines that a CLI prints during one call.
type transcript interface {
	// event takes one line. An error ends the call at once.
	event(line []byte) error
	// answer returns the final answer, or why there is none.
	answer() (string, error)
}

// decodeEvent reports whether line is a JSON object. An event that we do not
// know may give a field another type; the other fields are still filled in.
func decodeEvent(line []byte, event any) bool {
	err := json.Unmarshal(line, event)
	_, otherType := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || otherType
}

// runCLI runs a built-in engine to its end and returns its answer.
func runCLI(ctx context.Context, cmd proc.Cmd, t transcript, state *callState) (string, error) {
	events := &lineWriter{each: t.event}
	cmd.Stdout = events
	stderr, err := run(ctx, cmd, maxOutput)
	err = cmp.Or(err, events.flush())
	text := ""
	if err == nil {
		text, err = t.answer()
	} else if state.trouble == "" {
		state.trouble = withoutDebugLog(stderr)
	}
	if err != nil {
		return "", failure(state.usage.Engine, err, state.trouble)
	}
	return text, nil
}

// withoutDebugLog drops the lines of stderr that we asked a CLI to log.
func withoutDebugLog(stderr string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(stderr, "\n"), func(line string) bool {
		return strings.Contains(line, " TRACE ") || strings.Contains(line, " DEBUG ") || strings.Contains(line, " INFO ")
	}), "\n")
}

// lineWriter hands on each line that is not blank.
type lineWriter struct {
	each    func([]byte) error
	partial []byte
}

func (l *lineWriter) Write(p []byte) (int, error) {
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

func (l *lineWriter) flush() error {
	line := bytes.TrimSpace(l.partial)
	l.partial = l.partial[:0]
	if len(line) == 0 {
		return nil
	}
	return l.each(line)
}

var (
	errFailed = errors.New("failed")
	errProse  = errors.New("answered in prose, not in the format asked for")
	errEmpty  = errors.New("gave an empty answer")
	errTwice  = errors.New("gave more than one final answer")
	errCut    = errors.New("its output ended before its answer was complete")
)

func proseError(text string) error {
	return fmt.Errorf("%w: %s", errProse, quote(text))
}

// failure names the engine, what went wrong, and what the engine said about it.
func failure(name string, err error, words string) error {
	_, late := errors.AsType[*proc.TimeoutError](err)
	if late {
		err = fmt.Errorf("%w (allow more with --timeout)", err)
	}
	words = quote(words)
	if words != "" {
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

// reportTool tells the caller of a tool that reads a file or searches for a pattern.
func (r Request) reportTool(file, pattern string) {
	if pattern != "" {
		r.report("searching for", pattern)
	} else if file != "" {
		r.report("reading", file)
	}
}
