// Package job runs a test, check or setup command and keeps its output in a log.
package job

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"example.com/git-twoengines/runner/lines"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/runner/testcount"
	"example.com/git-twoengines/runner/testenv"
)

const (
	// maxLog is how much output a log keeps from the start; the end is always kept too.
	maxLog = 64 << 20

	tailBytes     = 8 << 10
	tailLines     = 30
	progressBytes = 400
)

// Spec is a command to run.
type Spec struct {
	Command  string
	Dir      string
	Env      []string // variables to add to ours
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
	return run(ctx, spec, append(proc.Environ(), spec.Env...))
}

// Check is Run for a command that gives evidence. refusal says which part of it failed, if the rest hid that.
func Check(ctx context.Context, spec Spec) (_ Outcome, refusal string, _ error) {
	statuses, err := watchStatuses(spec.Command, false)
	if err != nil {
		return Outcome{}, "", err
	}
	defer statuses.remove()
	spec.Command = statuses.script
	outcome, err := Run(ctx, spec)
	if err != nil {
		return Outcome{}, "", err
	}
	refusal, err = statuses.refusal()
	return outcome, refusal, err
}

// Test runs a test command once, in the environment that a fresh and countable
// run needs, and judges its output, its reports and the exit statuses that it would
// drop. It does not use spec.Judge.
func Test(ctx context.Context, spec Spec, settings testcount.Settings) (Outcome, testcount.Result, error) {
	counter, err := testcount.New(settings)
	if err != nil {
		return Outcome{}, testcount.Result{}, err
	}
	tests := testenv.Run{Command: spec.Command, Dir: spec.Dir, Cache: settings.Cache}
	env, remove, err := testenv.Prepare(append(proc.Environ(), spec.Env...), tests)
	if err != nil {
		return Outcome{}, testcount.Result{}, err
	}
	defer remove()
	statuses, err := watchStatuses(spec.Command, true)
	if err != nil {
		return Outcome{}, testcount.Result{}, err
	}
	defer statuses.remove()
	counter.Start(spec.Command, spec.Dir)
	spec.Command, spec.Judge = statuses.script, counter
	outcome, err := run(ctx, spec, env)
	if err == nil { // only now, since the command may install packages
		err = testenv.CheckWorkspaces(spec.Dir)
	}
	if err != nil {
		return Outcome{}, testcount.Result{}, err
	}
	result := counter.Finish()
	if result.Refusal == "" {
		result.Refusal, err = statuses.refusal()
	}
	return outcome, result, err
}

func run(ctx context.Context, spec Spec, env []string) (Outcome, error) {
	out := &output{Spec: spec, end: proc.Tail{Max: tailBytes}, tail: newTail()}
	cmd := proc.Shell(spec.Command, spec.Dir, spec.Timeout)
	cmd.Env = env
	cmd.Stdout, cmd.Stderr = out, out
	began := time.Now()
	err := proc.Run(ctx, cmd)
	outcome := Outcome{Exit: proc.Status(err), Took: time.Since(began), Tail: out.tail.finish()}
	if out.size > maxLog {
		out.log(fmt.Appendf(nil, "\n[cut here; the end of %d bytes follows]\n%s", out.size, out.end.String()))
	}
	_, outcome.TimedOut = errors.AsType[*proc.TimeoutError](err)
	if outcome.TimedOut {
		outcome.Exit = 1
	}
	if outcome.Exit < 0 {
		return Outcome{}, err
	}
	return outcome, nil
}

type output struct {
	Spec
	end  proc.Tail
	tail *tail
	size int
}

func (o *output) Write(p []byte) (int, error) {
	o.log(p[:max(0, min(len(p), maxLog-o.size))])
	o.size += len(p)
	o.Progress(lastLine(p[max(0, len(p)-progressBytes):]))
	_, _ = o.end.Write(p)
	o.tail.write(p)
	return o.Judge.Write(p)
}

// log drops errors: a full disk must not break the command's pipe and turn a pass into a FAIL.
func (o *output) log(p []byte) { _, _ = o.Log.Write(p) }

func lastLine(piece []byte) string {
	piece = bytes.TrimSpace(piece)
	return lines.Plain(string(piece[bytes.LastIndexAny(piece, "\r\n")+1:]))
}
