// Package demo takes one change from a bug to a merge in a throwaway
// repository, by running the commands a user would type.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
)

//go:embed files
var files embed.FS

// deadline is past a real review's own.
const deadline = 2 * time.Hour

// prelude sends `git twoengines` to this binary, whichever is on PATH.
const prelude = `set -e
git() { if [ "$1" = twoengines ]; then shift; exec "$DEMO_BINARY" "$@"; else command git "$@"; fi; }
`

// Options choose the cast.
type Options struct {
	Builder string // claude or codex; the other one reviews
	Real    bool   // call the reviewer's CLI in place of the stand-in
	Keep    bool   // leave the folder behind
}

// Run plays the story, and fails at the first command that ends otherwise than it should.
func Run(ctx context.Context, ui *console.Console, opts Options) (err error) {
	reviewer, err := opts.reviewer()
	if err != nil {
		return err
	}
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	root, err := os.MkdirTemp("", "twoengines-demo-")
	if err == nil {
		root, err = filepath.Abs(root)
	}
	if err != nil {
		return hint.Errorf("make the demo's folder: %w", err).
			Next("Set TMPDIR to a folder you can write to")
	}
	s := stage{ui: ui, real: opts.Real, dir: filepath.Join(root, "project"), env: append(environ(opts.Real),
		"XDG_CACHE_HOME="+filepath.Join(root, "cache"), // so that its private checkout goes with it
		"DEMO_BINARY="+binary, "DEMO_BUILDER="+opts.Builder, "DEMO_REVIEWER="+reviewer)}
	defer func() {
		if opts.Keep {
			ui.Out.Printf("The repository is kept in %s", display.Line(s.dir))
		} else {
			err = errors.Join(err, os.RemoveAll(root))
		}
	}()
	if err := errors.Join(os.CopyFS(root, files), os.Mkdir(s.dir, 0o700)); err != nil {
		return err
	}

	script := setUp
	if opts.Real {
		ui.Out.Printf("A throwaway repository. The real %s CLI reviews several times, on your account. The builder is a script.", reviewer)
	} else {
		ui.Out.Printf("A throwaway repository. The reviewer is a stand-in and so is the builder: scripts, so no model is called.")
		script += "\n" + useStandIn
	}
	if err := s.offStage(ctx, script); err != nil {
		return err
	}
	for i, scene := range story(opts.Builder, reviewer) {
		ui.Out.Printf("")
		ui.Out.Heading(fmt.Sprintf("%d. %s", i+1, scene.title))
		if err := s.play(ctx, scene); err != nil {
			return err
		}
	}
	ui.Out.Printf("\nEvery command ended as expected. In a repository of your own: git twoengines run")
	return nil
}

func (o Options) reviewer() (string, error) {
	others := slices.DeleteFunc(engine.Defaults(), func(name string) bool { return name == o.Builder })
	reviewer := others[0]
	switch {
	case !slices.Contains(engine.Defaults(), o.Builder):
		builders := strings.Join(slices.Sorted(slices.Values(engine.Defaults())), " or ")
		return "", hint.Errorf("the demo's builder is %s, not %q", builders, o.Builder).
			Next("Run git twoengines demo without --builder")
	case !o.Real:
		return reviewer + "-stand-in", nil
	case !proc.Installed(reviewer):
		return "", hint.Errorf("a real review needs %s, which is not on PATH", reviewer).
			Next("Install it and log in, or leave out --real and DEMO_REAL")
	}
	return reviewer, nil
}

// environ is the user's environment, which a real CLI needs for its login,
// without whatever would steer git, bash or the gate.
func environ(real bool) []string {
	steers := []string{"GIT_", "GATE_", "REVIEW", "BUILDER=", "BASH_ENV=", "BASH_FUNC_", "SHELLOPTS=", "BASHOPTS="}
	needed := []string{"GIT_EXEC_PATH="}
	if real {
		needed = append(needed, "REVIEW_MODEL=", "REVIEW_TIMEOUT_SECONDS=")
	}
	env := slices.DeleteFunc(engine.WithoutCaller(os.Environ()), func(entry string) bool {
		starts := func(prefix string) bool { return strings.HasPrefix(entry, prefix) }
		return slices.ContainsFunc(steers, starts) && !slices.ContainsFunc(needed, starts)
	})
	return append(env, "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1")
}

// stage is the throwaway repository.
type stage struct {
	ui   *console.Console
	dir  string
	env  []string
	real bool
}

func (s stage) shell(script string) proc.Cmd {
	cmd := proc.Shell(prelude+script, s.dir, deadline)
	cmd.Env, cmd.Stdout, cmd.Stderr = s.env, s.ui.Out.W, s.ui.Err.W
	return cmd
}

func (s stage) offStage(ctx context.Context, script string) error {
	if script == "" {
		return nil
	}
	if err := proc.Run(ctx, s.shell(script)); err != nil {
		return hint.Errorf("prepare the demo's repository: %w", err).
			Next("The demo needs bash and git 2.39 or newer on PATH")
	}
	return nil
}

func (s stage) play(ctx context.Context, scene scene) error {
	if err := s.offStage(ctx, scene.offStage); err != nil {
		return err
	}
	for _, c := range scene.typed {
		s.ui.Out.Printf("$ %s", c.line)
		err := proc.Run(ctx, s.shell(c.line))
		switch status := proc.Status(err); {
		case status < 0:
			return fmt.Errorf("%s: %w", c.line, err)
		case status != c.status:
			next := "Run it with --keep to look at the repository"
			if c.judged && s.real {
				next = "The reviewer's words are above: a real one may fail, or judge otherwise. " + next
			}
			return hint.Errorf("the demo expected exit %d from %s, and got %d", c.status, c.line, status).
				Next("%s", next)
		case status != 0:
			s.ui.Out.Printf("(exit %d, as expected)", status)
		}
	}
	return nil
}
