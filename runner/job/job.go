// Package job runs a test, check or setup command and keeps its output in a log.
package job

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"example.com/git-twoengines/runner/lines"
	"example.com/git-twoengines/runner/proc"
)

const (
	// maxLog is how much output a log keeps from the start; the end is always kept too.
	maxLog = 64 << 20

	tailBytes   = 8 << 10
	tailLines   = 30
	glanceBytes = 400
)

// Spec is a command to run.
type Spec struct {
	Command  string
	Dir      string
	Timeout  time.Duration
	Log      io.Writer
	Judge    io.Writer    // reads all the output, to count tests or diagnostics
	Progress func(string) // is shown the latest line as output arrives
}

// Outcome is how a command ended.
type Outcome struct {
	Exit     int
	TimedOut bool
	Took     time.Duration
	Tail     string // the last lines, without colour codes
}

// Run runs the command. An error means that there is no outcome: it could not
// start, or we were interrupted.
func Run(ctx context.Context, spec Spec) (Outcome, error) {
	out := &output{Spec: spec, tail: proc.Tail{Max: tailBytes}}
	cmd := proc.Shell(spec.Command, spec.Dir, spec.Timeout)
	cmd.Stdout, cmd.Stderr = out, out
	began := time.Now()
	err := proc.Run(ctx, cmd)
	outcome := Outcome{Exit: proc.Status(err), Took: time.Since(began), Tail: lastLines(out.tail.String())}
	if out.size > maxLog {
		out.log(fmt.Appendf(nil, "\n[cut here; the end of %d bytes follows]\n%s", out.size, out.tail.String()))
	}
	if _, outcome.TimedOut = errors.AsType[*proc.TimeoutError](err); outcome.TimedOut {
		outcome.Exit = 1
	}
	if outcome.Exit < 0 {
		return Outcome{}, err
	}
	return outcome, nil
}

type output struct {
	Spec
	tail proc.Tail
	size int
}

func (o *output) Write(p []byte) (int, error) {
	o.log(p[:max(0, min(len(p), maxLog-o.size))])
	o.size += len(p)
	o.Progress(lastLine(p[max(0, len(p)-glanceBytes):]))
	_, _ = o.tail.Write(p)
	return o.Judge.Write(p)
}

// log drops errors: a full disk must not break the command's pipe and turn a pass into a FAIL.
func (o *output) log(p []byte) { _, _ = o.Log.Write(p) }

func lastLines(text string) string {
	text = strings.ReplaceAll(lines.Plain(text), "\r\n", "\n")
	all := strings.Split(strings.TrimRight(text, "\n"), "\n")
	return strings.Join(all[max(0, len(all)-tailLines):], "\n")
}

func lastLine(piece []byte) string {
	piece = bytes.TrimSpace(piece)
	return lines.Plain(string(piece[bytes.LastIndexAny(piece, "\r\n")+1:]))
}
