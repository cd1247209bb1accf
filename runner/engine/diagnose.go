package engine

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/hint"
)

// probeTimeout bounds a question to a CLI that involves no model.
const probeTimeout = time.Minute

// Problem is something that keeps an engine from reviewing.
type Problem struct {
	What    string
	Fix     string
	Warning bool // reviews may work all the same
}

// Diagnose examines a built-in engine's installation and login without calling
// a model. It knows of no problem with any other engine.
func Diagnose(ctx context.Context, name string) []Problem {
	cli, known := lookUp(name)
	if !known {
		return nil
	}
	installed, err := findProgram(name)
	if err != nil {
		return []Problem{{What: err.Error(), Fix: cli.installCommand()}}
	}
	// Outside the repository, whose agent configuration must not run.
	dir, remove, err := scratchDir(ctx, probeTimeout)
	if err != nil {
		return []Problem{{What: err.Error(), Fix: "check TMPDIR, and that bash is on PATH"}}
	}
	defer remove()
	p := prober{cli, installed, dir}
	if err := p.checkVersion(ctx); err != nil {
		return problemsOf(err)
	}
	found := make([][]Problem, len(cli.probes))
	var running sync.WaitGroup
	for i, check := range cli.probes {
		running.Go(func() { found[i] = check(ctx, p) })
	}
	running.Wait()
	return slices.Concat(found...)
}

// A probe checks one thing about a CLI.
type probe func(context.Context, prober) []Problem

// prober runs a CLI in an empty folder.
type prober struct {
	builtIn
	program program
	dir     string
}

func (p prober) question(args ...string) proc.Cmd {
	cmd := p.program.command(args...)
	cmd.Dir, cmd.Env, cmd.Timeout = p.dir, reviewerEnviron(), probeTimeout
	return cmd
}

func (p prober) ask(ctx context.Context, args ...string) (stdout, stderr string, err error) {
	var out strings.Builder
	cmd := p.question(args...)
	cmd.Stdout = &out
	stderr, err = run(ctx, cmd, maxAnswer)
	return out.String(), stderr, err
}

// problemsOf turns an error, with its hint, into a problem.
func problemsOf(err error) []Problem {
	if err == nil {
		return nil
	}
	return []Problem{{What: err.Error(), Fix: strings.Join(hint.Steps(err), "; ")}}
}

// offers checks that the output of a command has each wanted word.
func (p prober) offers(ctx context.Context, wanted []string, args ...string) []Problem {
	out, stderr, err := p.ask(ctx, args...)
	if err != nil {
		return []Problem{{
			What: failure(p.name+" "+strings.Join(args, " "), err, stderr).Error(),
			Fix:  "repair what it names, or reinstall: " + p.installCommand(),
		}}
	}
	words := strings.Fields(strings.ReplaceAll(out, ",", " "))
	missing := slices.DeleteFunc(wanted, func(word string) bool { return slices.Contains(words, word) })
	if len(missing) == 0 {
		return nil
	}
	return []Problem{{
		What: fmt.Sprintf("this version of %s lacks %s", p.name, strings.Join(missing, ", ")),
		Fix:  p.installCommand(),
	}}
}

func longFlags(args []string) []string {
	flags := slices.DeleteFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "--") })
	slices.Sort(flags)
	return slices.Compact(flags)
}

// billedKey warns of a key that a non-interactive run prefers to a login.
func billedKey(name, variable string) []Problem {
	if os.Getenv(variable) == "" {
		return nil
	}
	return []Problem{{
		What:    fmt.Sprintf("%s is set, so reviews by %s are billed to that key and not to a subscription", variable, name),
		Fix:     "if you have a subscription: unset " + variable,
		Warning: true,
	}}
}
