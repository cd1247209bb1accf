// Package proc starts every child process of git twoengines. A child has a
// deadline and its own process group, gets TERM and then KILL, and is stopped
// even when we are killed first. Only a Detached one is not.
package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// grace is how long a child has between TERM and KILL, and how long we read
// output that a background process of a finished child still holds open.
const grace = 2 * time.Second

// ErrNotFound means the program is not on PATH.
var ErrNotFound = exec.ErrNotFound

// Mode says how closely a child is watched.
type Mode int

const (
	// Guarded children share their group with a watchdog that ends the whole
	// group when we die.
	Guarded Mode = iota
	// Brief children end by themselves once our pipes close, so they need no watchdog.
	Brief
	// Foreground children stay in our group, which lets them ask for a
	// password on the terminal and receive its Ctrl-C. A watchdog ends the
	// child when we die; what it started is its own to end.
	Foreground
	// Detached children outlive us, in a session of their own. Run returns once
	// one has started. It keeps its own deadline, and its streams are files or nil.
	Detached
)

// Cmd describes one child process.
type Cmd struct {
	Name    string
	Args    []string
	Dir     string
	Env     []string // nil means Environ()
	Stdin   io.Reader
	Stdout  io.Writer
	Stderr  io.Writer
	Timeout time.Duration // required
	Mode    Mode
}

// Shell returns a command that runs script in dir, where a failure anywhere in
// a pipeline fails the pipeline.
func Shell(script, dir string, timeout time.Duration) Cmd {
	return Cmd{Name: Bash(), Args: []string{"-o", "pipefail", "-c", script}, Dir: dir, Timeout: timeout}
}

// ExitError reports a child that ended with a status other than zero.
type ExitError struct {
	Status int // 128+n after signal n, as shells report it
}

func (e *ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Status) }

// TimeoutError reports a child that was stopped at its deadline.
type TimeoutError struct {
	After time.Duration
}

func (e *TimeoutError) Error() string { return fmt.Sprintf("timed out after %s", e.After) }

// Status returns the exit status that err reports, or -1 if it reports none.
func Status(err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[*ExitError](err); ok {
		return exit.Status
	}
	return -1
}

// Installed reports whether the program is on PATH.
func Installed(name string) bool { return Path(name) != "" }

// Path returns where on PATH the program is, or "".
func Path(name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		return ""
	}
	return path
}

// Run runs the child to its end. The error is an *ExitError, a *TimeoutError,
// the cause of ctx's cancellation, or the reason the child could not start.
func Run(ctx context.Context, c Cmd) error {
	if c.Mode == Detached {
		return detach(c)
	}
	child, err := Start(ctx, c)
	if err != nil {
		return err
	}
	return child.Wait()
}

func (c Cmd) command(ctx context.Context) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.Name, c.Args...)
	cmd.Dir, cmd.Env = c.Dir, c.Env
	if cmd.Env == nil {
		cmd.Env = Environ()
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	return cmd
}

func detach(c Cmd) error {
	cmd := c.command(context.Background())
	cmd.SysProcAttr = ownSession()
	keepDescriptors()
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}

// Child is a running process. Wait must be called exactly once.
type Child struct {
	cmd     *exec.Cmd
	group   *group
	output  relays
	stopped func() error
	cancel  context.CancelFunc
}

// Start starts the child without waiting for it.
func Start(ctx context.Context, c Cmd) (*Child, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, &TimeoutError{After: c.Timeout})
	cmd := c.command(ctx)
	cmd.WaitDelay = grace

	var group *group
	output, err := relayOutput(cmd)
	if err == nil {
		group, err = startInGroup(cmd, c.Mode)
	}
	output.started()
	if err != nil {
		_ = output.finish()
		if cause := context.Cause(ctx); cause != nil {
			err = cause
		}
		cancel()
		return nil, err
	}
	return &Child{cmd: cmd, group: group, output: output, cancel: cancel, stopped: func() error { return context.Cause(ctx) }}, nil
}

// Wait waits for the child, then ends whatever it left running in its group.
func (c *Child) Wait() error {
	defer c.cancel()
	err := c.cmd.Wait()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil // the child succeeded; only its leftovers held its input open
	}
	stopped := c.stopped()
	if lost := c.output.finish(); err == nil {
		err = lost
	}
	c.group.end(stopped != nil)

	exit, failed := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return nil
	case stopped != nil:
		return stopped
	case failed:
		return &ExitError{Status: exitStatus(exit)}
	}
	return err
}
