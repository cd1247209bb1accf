package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// Builder changes the files of a checkout.
type Builder interface {
	Build(ctx context.Context, task Task) (Work, error)
}

// Task is one turn of a builder.
type Task struct {
	Prompt   string
	Dir      string // the checkout, which it may change
	GitDir   string // the checkout's, which it may only read
	Cache    string // for what its tools keep; it may write here too
	Session  Session
	Activity func(string) // optional
}

// Session is a builder's conversation. The zero Session starts a new one.
type Session struct {
	ID    string
	Total record.Usage // the CLIs report a conversation's usage from its start
}

// Work is how a turn ended.
type Work struct {
	Reply
	Session Session
}

// Builders lists the built-in engines that can build while confined.
func Builders() []string { return namesOf(builtIns(), func(b builtIn) bool { return b.build != nil }) }

// NewBuilder returns the engine as a builder. fixCommand makes it a custom one, whatever its name.
func NewBuilder(c Config, fixCommand string) (Builder, error) {
	c.Effort, c.Timeout = cmp.Or(c.Effort, defaultEffort), cmp.Or(c.Timeout, defaultTimeout)
	c.Model, c.Sandbox = c.BuilderModel, readOnly // the sandbox setting is the reviewer's
	if fixCommand != "" {
		c.Command = fixCommand
		return command{c}, nil
	}
	cli, _ := lookUp(c.Name)
	if cli.build == nil || c.Command != "" {
		return nil, hint.Errorf("%s has no way to fix code", c.Name).
			Next("Name %s with --fixer, or set it up: git config %s '<command>'", strings.Join(Builders(), " or "), c.key("fix-command"))
	}
	uncapped := c
	uncapped.BudgetUSD = 0 // a CLI that cannot keep to it is checked between turns
	e, err := cli.open(uncapped)
	if err != nil {
		return nil, err
	}
	e.config = c
	return e, nil
}

func (c command) Build(ctx context.Context, task Task) (Work, error) {
	reply, err := c.Ask(ctx, Request{Prompt: task.Prompt, Dir: task.Dir, building: true})
	return Work{Reply: reply}, err
}

func (e *installedCLI) Build(ctx context.Context, task Task) (Work, error) {
	state := &callState{req: Request{Prompt: task.Prompt, Dir: task.Dir, Activity: task.Activity, building: true}, usage: e.config.oneCall()}
	text, err := e.ask(ctx, state, func(ctx context.Context, c call) (proc.Cmd, transcript, error) {
		if err := os.MkdirAll(task.temp(), 0o700); err != nil {
			return proc.Cmd{}, nil, err
		}
		return e.cli.build(ctx, c, task)
	})
	state.final = false // a builder gives no verdict
	work := Work{Reply: Reply{Text: text, Usage: usageSince(task.Session.Total, state.usage)}, Session: task.Session}
	switch {
	case err == nil:
		work.Session = Session{ID: state.session, Total: state.usage}
	case state.session == "":
		work.Session = Session{} // the CLI no longer knows it
	}
	return work, state.classify(ctx, err)
}

func usageSince(before, now record.Usage) record.Usage {
	if now.InputTokens >= before.InputTokens && now.CostUSD >= before.CostUSD {
		now.InputTokens -= before.InputTokens
		now.CachedTokens -= before.CachedTokens
		now.OutputTokens -= before.OutputTokens
		now.CostUSD -= before.CostUSD
	}
	return now
}

func (t Task) temp() string { return filepath.Join(t.Cache, "tmp") }

// cacheEnv sends what build tools keep to a folder that no run for evidence reads.
func (t Task) cacheEnv() []string {
	env := []string{"TMPDIR=" + t.temp(), "GIT_OPTIONAL_LOCKS=0", ReviewerEnv + "=1"}
	for _, name := range []string{"XDG_CACHE_HOME", "GOCACHE", "npm_config_cache", "CARGO_TARGET_DIR"} {
		env = append(env, name+"="+filepath.Join(t.Cache, strings.ToLower(name)))
	}
	return env
}

// keyFiles lists the user's stored logins, which a builder could otherwise copy into a commit.
func keyFiles() (files []string) {
	home, _ := os.UserHomeDir()
	claudeDir := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	candidates := []string{
		filepath.Join(claudeDir, ".credentials.json"), filepath.Join(claudeDir, "settings.json"),
		filepath.Join(filepath.Dir(codexConfigFile()), "auth.json"),
	}
	for _, name := range []string{
		".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".gemini", ".copilot", ".config/gh", ".config/gcloud",
		".netrc", ".git-credentials", ".config/git/credentials", ".npmrc", ".pypirc", ".cargo/credentials.toml",
	} {
		candidates = append(candidates, filepath.Join(home, name))
	}
	for _, file := range candidates {
		if _, err := os.Stat(file); err == nil {
			files = append(files, realPath(file))
		}
	}
	return files
}
