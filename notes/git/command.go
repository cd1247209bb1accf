// Package git is all access to the user's repository. It asks the git binary,
// with every setting that could hide content or history switched off, and uses
// go-git only for git's formats and vocabulary (docs/design.md says why).
// Object ids are strings of either hash length.
package git

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/runner/proc"
)

const (
	deadline = 30 * time.Minute
	// The object reader idles through test runs and reviews.
	readerDeadline = 7 * 24 * time.Hour
	maxStderr      = 8 << 10
)

// Error is a git command that failed, with git's own words.
type Error struct {
	Command string
	Stderr  string
	Err     error
	next    string
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s: %v", e.Command, e.Err)
	}
	return fmt.Sprintf("git %s: %s", e.Command, e.Stderr)
}

// Hint is the way out, where git's words tell of one.
func (e *Error) Hint() string { return e.next }

func (e *Error) Unwrap() error { return e.Err }

// site is a place to run git: a folder and the environment that goes with it.
type site struct {
	dir string
	env []string
}

// here is where the user called us. It keeps GIT_DIR and its kin, which hooks
// and the server's quarantine rely on.
func here() site { return site{env: os.Environ()} }

// elsewhere is another work tree: a submodule or a private checkout.
func elsewhere(dir string) site { return site{dir: dir, env: proc.Environ()} }

func siteAt(dir string) site {
	if dir == "" {
		return here()
	}
	return elsewhere(dir)
}

// call is one git command.
type call struct {
	args   []string
	config []string // key=value, for this command only
	env    []string
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer // is given what git said, whether or not it failed
	mode   proc.Mode
	// strict turns a warning into an error, for commands that skip what they
	// cannot read and still exit 0.
	strict bool
}

func (s site) command(c call) proc.Cmd {
	args := []string{"--no-replace-objects", "-c", "core.useReplaceRefs=false"}
	for _, setting := range c.config {
		args = append(args, "-c", setting)
	}
	env := proc.Without(s.env, "GIT_DIFF_OPTS", "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS",
		"GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_FLUSH")
	return proc.Cmd{
		Name: "git", Args: append(args, c.args...), Dir: s.dir,
		Env:   slices.Concat(env, []string{"LC_ALL=C", "GIT_GRAFT_FILE="}, c.env),
		Stdin: c.stdin, Stdout: c.stdout, Timeout: deadline, Mode: c.mode,
	}
}

// run returns the command's output, unless c.stdout takes it.
func (s site) run(ctx context.Context, c call) (string, error) {
	var stdout bytes.Buffer
	if c.stdout == nil {
		c.stdout = &stdout
	}
	stderr := proc.Tail{Max: maxStderr}
	cmd := s.command(c)
	cmd.Stderr = &stderr
	err := proc.Run(ctx, cmd)
	words := strings.TrimSpace(stderr.String())
	if c.stderr != nil {
		_, _ = io.WriteString(c.stderr, words)
	}
	if err != nil || c.strict && strings.Contains(words, "warning: ") {
		return stdout.String(), s.failure(ctx, c.args[0], words, err)
	}
	return stdout.String(), nil
}

// ask runs a short command that only needs arguments.
func (s site) ask(ctx context.Context, args ...string) (string, error) {
	return s.run(ctx, call{args: args, mode: proc.Brief})
}

// split cuts output into the items that each end with terminator.
func split(output, terminator string) []string {
	if output == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(output, terminator), terminator)
}
