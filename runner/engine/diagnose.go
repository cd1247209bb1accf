package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/git-twoengines/runner/proc"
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
	if name != Claude && name != Codex {
		return nil
	}
	if !proc.Installed(name) {
		return []Problem{{What: name + " is not on PATH", Fix: installCommand(name)}}
	}
	// Outside the repository, whose agent configuration must not run.
	dir, remove, err := scratchDir(ctx, probeTimeout)
	if err != nil {
		return []Problem{{What: err.Error(), Fix: "check TMPDIR, and that bash is on PATH"}}
	}
	defer remove()
	cli := prober{name: name, dir: dir}
	checks := []func(context.Context) []Problem{cli.claudeFlags, cli.claudeLogin}
	if name == Codex {
		checks = []func(context.Context) []Problem{cli.codexFlags, cli.codexFeatures, cli.codexLogin}
	}
	found := make([][]Problem, len(checks))
	var running sync.WaitGroup
	for i, check := range checks {
		running.Go(func() { found[i] = check(ctx) })
	}
	running.Wait()
	return slices.Concat(found...)
}

type prober struct{ name, dir string }

func (p prober) ask(ctx context.Context, args ...string) (stdout, stderr string, err error) {
	var out strings.Builder
	stderr, err = run(ctx, proc.Cmd{
		Name: p.name, Args: args, Dir: p.dir, Env: reviewerEnviron(), Stdout: &out, Timeout: probeTimeout,
	}, maxAnswer)
	return out.String(), stderr, err
}

// offers checks that the output of a command has each wanted word.
func (p prober) offers(ctx context.Context, wanted []string, args ...string) []Problem {
	out, stderr, err := p.ask(ctx, args...)
	if err != nil {
		return []Problem{{
			What: failure(p.name+" "+strings.Join(args, " "), err, stderr).Error(),
			Fix:  "repair what it names, or reinstall: " + installCommand(p.name),
		}}
	}
	words := strings.Fields(strings.ReplaceAll(out, ",", " "))
	missing := slices.DeleteFunc(wanted, func(word string) bool { return slices.Contains(words, word) })
	if len(missing) == 0 {
		return nil
	}
	return []Problem{{
		What: fmt.Sprintf("this version of %s lacks %s", p.name, strings.Join(missing, ", ")),
		Fix:  installCommand(p.name),
	}}
}

func longFlags(args []string) []string {
	flags := slices.DeleteFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "--") })
	slices.Sort(flags)
	return slices.Compact(flags)
}

func (p prober) claudeFlags(ctx context.Context) []Problem {
	return p.offers(ctx, longFlags(claude{}.args("{}", "")), "--help")
}

func (p prober) codexFlags(ctx context.Context) []Problem {
	return p.offers(ctx, longFlags(append(codex{}.args(""), "--output-schema")), "exec", "--help")
}

func (p prober) codexFeatures(ctx context.Context) []Problem {
	return p.offers(ctx, codexFeaturesOff(), "features", "list")
}

func (p prober) claudeLogin(ctx context.Context) []Problem {
	settings, err := userSettings()
	if err != nil {
		return []Problem{{What: err.Error(), Fix: "claude doctor"}}
	}
	out, stderr, err := p.ask(ctx, "auth", "status")
	var status struct {
		LoggedIn bool `json:"loggedIn"`
	}
	if unreadable := json.Unmarshal([]byte(out), &status); unreadable != nil {
		if err == nil {
			err = unreadable
		}
		return []Problem{{What: failure("claude auth status", err, stderr).Error(), Fix: "claude doctor", Warning: true}}
	}
	if !status.LoggedIn {
		return []Problem{{What: "claude is not logged in", Fix: "claude auth login"}}
	}
	if _, chosen := settings.Env["ANTHROPIC_API_KEY"]; chosen {
		return nil
	}
	return billedKey(Claude, "ANTHROPIC_API_KEY")
}

func (p prober) codexLogin(ctx context.Context) []Problem {
	if problems := billedKey(Codex, "CODEX_API_KEY"); problems != nil {
		return problems
	}
	if _, _, err := p.ask(ctx, "login", "status"); err != nil {
		return []Problem{{
			What: "codex is not logged in, which matters unless its config.toml names another provider",
			Fix:  "codex login", Warning: true,
		}}
	}
	return nil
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
