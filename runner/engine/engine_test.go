//go:build unix

package engine

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/hint"
)

// standIns leaves on PATH only a few tools and the given bash scripts, so that
// no test can reach a real CLI. The scripts may write to $OUT, which it returns.
func standIns(t *testing.T, scripts map[string]string) (out string) {
	t.Helper()
	bin, out := t.TempDir(), t.TempDir()
	link := `for tool in bash cat env ln ls rm sleep yes; do ln -s "$(type -P $tool)" .; done`
	check(t, proc.Run(t.Context(), proc.Shell(link, bin, time.Minute)))
	for name, script := range scripts {
		const start = `#!/usr/bin/env bash
case $1 in --version) echo "${VERSION-built from source}"; exit ;; mcp) echo []; exit ;; sandbox) exit ;; esac
`
		check(t, os.WriteFile(filepath.Join(bin, name), []byte(start+script), 0o700))
	}
	recordings, err := filepath.Abs("testdata")
	check(t, err)
	for name, value := range map[string]string{
		"PATH": bin, "OUT": out, "RECORDINGS": recordings, "HOME": out, "CLAUDE_CONFIG_DIR": out, "TMPDIR": t.TempDir(),
		codexNoNetwork: "", "ANTHROPIC_API_KEY": "", "CODEX_API_KEY": "", "CODEX_HOME": out,
		"GEMINI_API_KEY": "", "GOOGLE_GENAI_USE_VERTEXAI": "",
		"COPILOT_GITHUB_TOKEN": "", "GH_TOKEN": "", "GITHUB_TOKEN": "", "COPILOT_PROVIDER_BASE_URL": "",
	} {
		t.Setenv(name, value)
	}
	return out
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	check(t, err)
	return string(text)
}

func ask(t *testing.T, c Config, req Request) (Reply, error) {
	t.Helper()
	e, err := New(c)
	check(t, err)
	return e.Ask(t.Context(), req)
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(hint.Text(err), word) {
			t.Errorf("got %.300v, want an error with %q", err, word)
		}
	}
}

func leftovers() []string {
	found, _ := filepath.Glob(filepath.Join(os.TempDir(), "*"))
	return found
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestNewRefuses(t *testing.T) {
	standIns(t, nil)
	for want, c := range map[string]Config{
		"git config twoengines.engine.other.command": {Name: "other"},
		"npm install -g @anthropic-ai/claude-code":   {Name: Claude},
		"npm install -g @openai/codex":               {Name: Codex},
		"choose from low, medium":                    {Name: Claude, Effort: "minimal"},
		"twoengines.engine.codex.effort":             {Name: Codex, Effort: "hgih"},
		"choose from read-only":                      {Name: Codex, Sandbox: "none"},
		"--unset twoengines.engine.claude.sandbox":   {Name: Claude, Sandbox: "workspace-write"},
		"twoengines.engine.claude.budget 2.5":        {Name: Codex, BudgetUSD: 2.5},
		"gemini cannot keep to a budget":             {Name: Gemini, BudgetUSD: 1},
		"copilot only ever reads":                    {Name: Copilot, Sandbox: "workspace-write"},
		"codex is not on PATH":                       {Name: Codex, Effort: "ultra"},
		"budget -1":                                  {Name: Claude, BudgetUSD: -1},
		"budget NaN":                                 {Name: Claude, BudgetUSD: math.NaN()},
		"--timeout":                                  {Name: "mine", Command: "true", Timeout: -1},
	} {
		_, err := New(c)
		wantError(t, err, want)
	}
}

func TestSandboxWithoutNetwork(t *testing.T) {
	standIns(t, map[string]string{Claude: "", Codex: ""})
	t.Setenv(codexNoNetwork, "1")
	for _, name := range []string{Claude, Codex} {
		_, err := New(Config{Name: name})
		wantError(t, err, "no network", "escalated permissions")
	}
	_, err := New(Config{Name: "local", Command: "true"})
	check(t, err)
}

func TestCalling(t *testing.T) {
	for set, want := range map[string][]string{
		"":                           nil,
		"CLAUDE_PLUGIN_ROOT":         nil, // Codex sets it too
		"CLAUDECODE":                 {Claude},
		"GEMINI_CLI COPILOT_CLI":     {Gemini, Copilot},
		"CODEX_THREAD_ID":            {Codex},
		"CLAUDECODE CODEX_THREAD_ID": {Claude, Codex},
	} {
		got := Calling(func(name string) string {
			if slices.Contains(strings.Fields(set), name) {
				return "1"
			}
			return ""
		})
		if !slices.Equal(got, want) {
			t.Errorf("with %q: got %v, want %v", set, got, want)
		}
	}
}

func TestCustomEngine(t *testing.T) {
	dir := standIns(t, nil)
	t.Setenv("CLAUDECODE", "1")
	t.Setenv("GIT_DIR", "/elsewhere")
	reply, err := ask(t, Config{Name: Codex, Command: "cat; env >env", Model: "m", BudgetUSD: 1.5},
		Request{Prompt: "the prompt", Schema: "{}", Dir: dir})
	check(t, err)
	if reply.Text != "the prompt" || reply.Usage.Engine != Codex || reply.Usage.Model != "m" || reply.Usage.Calls != 1 {
		t.Errorf("got %+v", reply)
	}
	env := strings.Split(read(t, dir, "env"), "\n")
	for _, want := range []string{"ENGINE=codex", "MODEL=m", "EFFORT=high", "BUDGET=1.5", "SANDBOX=read-only", "SCHEMA={}", "REVIEWER=1"} {
		if !slices.Contains(env, "TWOENGINES_"+want) {
			t.Errorf("TWOENGINES_%s is missing", want)
		}
	}
	if slices.Contains(env, "CLAUDECODE=1") || slices.Contains(env, "GIT_DIR=/elsewhere") {
		t.Error("the caller's session reached the engine")
	}
}

func TestCustomEngineNeedNotRead(t *testing.T) {
	reply, err := ask(t, Config{Name: "mine", Command: "echo yes"}, Request{Prompt: strings.Repeat("x", 4<<20)})
	if err != nil || reply.Text != "yes\n" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestCustomEngineFailures(t *testing.T) {
	for script, want := range map[string][]string{
		"echo quota >&2; echo Verdict: ACCEPT; exit 3": {"mine: exit status 3", "quota", "Verdict"},
		"false | cat":                   {"exit status 1"},
		"echo; echo why >&2":            {"empty answer", "why"},
		"yes":                           {"more than 4 MB"},
		"yes >&2":                       {"more than 64 MB"},
		"yes | head -c 1000000 ; false": {"more bytes"},
	} {
		reply, err := ask(t, Config{Name: "mine", Command: script}, Request{})
		wantError(t, err, want...)
		if reply.Text != "" || reply.Usage.Calls != 1 {
			t.Errorf("%s: got %.100v", script, reply)
		}
	}
}

func TestAnswerBeforeStopDoesNotCount(t *testing.T) {
	c := Config{Name: "mine", Command: "trap 'exit 0' TERM; echo Verdict: ACCEPT; sleep 600 & wait", Timeout: 200 * time.Millisecond}
	_, err := ask(t, c, Request{})
	wantError(t, err, "timed out after 200ms", "--timeout")

	e, err := New(c)
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Ask(ctx, Request{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}

func TestBuiltInFailures(t *testing.T) {
	for script, want := range map[string]string{
		"echo 'unknown option' >&2; exit 2":               "exit status 2: unknown option",
		`cat "$RECORDINGS/${0##*/}-answer.jsonl"; exit 1`: "exit status 1",
		`cat "$RECORDINGS/${0##*/}-401.jsonl"; exit 1`:    "bad key",
		"cat /dev/zero": "more than 64 MB",
		"":              "ended before",
	} {
		standIns(t, map[string]string{Claude: script, Codex: script})
		for _, name := range []string{Claude, Codex} {
			reply, err := ask(t, Config{Name: name}, Request{Schema: "{}"})
			wantError(t, err, name+": ", want)
			if reply.Text != "" || reply.Usage.Engine != name || leftovers() != nil {
				t.Errorf("%s: got %+v and left %v", name, reply, leftovers())
			}
		}
	}
}

func TestExtraToolStopsClaudeAtOnce(t *testing.T) {
	standIns(t, map[string]string{Claude: `echo '{"type":"system","subtype":"init","tools":["Write"]}'; sleep 600`})
	_, err := ask(t, Config{Name: Claude}, Request{})
	wantError(t, err, "the tool Write")
}

const showSettings = `echo "$@" >"$OUT/args"
while [ "$1" != --settings ]; do shift; done
ls -l "$2" >"$OUT/mode"; cat "$2" >"$OUT/given"
`

func TestClaudeSettings(t *testing.T) {
	out := standIns(t, map[string]string{Claude: showSettings + `cat "$RECORDINGS/claude-answer.jsonl"`})
	file := filepath.Join(out, "settings.json")
	check(t, os.WriteFile(file, []byte("\uFEFF"+`{"hooks":{},"permissions":{},"model":"m",`+"\r\n"+
		`"env":{"TOKEN":"secret","N":1,"`+noAttachments+`":"0"}}`), 0o600))
	_, err := ask(t, Config{Name: Claude}, Request{})
	check(t, err)
	if got := read(t, out, "given"); got != `{"env":{"N":1,"TOKEN":"secret"},"model":"m"}` {
		t.Errorf("settings: %s", got)
	}
	if got := read(t, out, "mode"); !strings.HasPrefix(got, "-rw-------") {
		t.Errorf("mode: %s", got)
	}
	if got := read(t, out, "args"); strings.Contains(got, "secret") || strings.Contains(got, "--max-") {
		t.Errorf("arguments: %s", got)
	}

	check(t, os.WriteFile(file, []byte(`{"env":`), 0o600))
	_, err = New(Config{Name: Claude})
	wantError(t, err, file, "repair")
}

func TestKilledCallerLeavesNoToken(t *testing.T) {
	if os.Getenv("BE_THE_CALLER") != "" {
		_, err := ask(t, Config{Name: Claude}, Request{})
		t.Fatalf("the caller survived: %v", err)
	}
	out := standIns(t, map[string]string{Claude: showSettings + "kill -9 $PPID; sleep 600"})
	check(t, os.WriteFile(filepath.Join(out, "settings.json"), []byte(`{"env":{"TOKEN":"secret"}}`), 0o600))
	err := proc.Run(t.Context(), proc.Cmd{
		Name: os.Args[0], Args: []string{"-test.run=^" + t.Name() + "$"}, Env: append(os.Environ(), "BE_THE_CALLER=1"),
		Timeout: time.Minute, Mode: proc.Brief,
	})
	if proc.Status(err) != 128+9 || !strings.Contains(read(t, out, "given"), "secret") {
		t.Fatalf("the caller was not killed with a token on disk: %v", err)
	}
	eventually(t, "the token is gone", func() bool { return leftovers() == nil })
}

func TestDiagnose(t *testing.T) {
	const oldClaude = `[ $1 = auth ] && { echo '{"loggedIn":false}'; exit 1; }; echo '-p, --print  --verbose'`
	const paidClaude = `[ $1 = auth ] && { echo '{"loggedIn":true}'; exit; }; echo "$FLAGS"`
	for _, c := range []struct {
		name    string
		scripts map[string]string
		want    []string // the warnings start with "?"
	}{
		{name: "mine"},
		{name: Codex, want: []string{"not on PATH"}},
		{Claude, map[string]string{Claude: oldClaude}, []string{"--restricted", "not logged in"}},
		{Claude, map[string]string{Claude: paidClaude}, []string{"?ANTHROPIC_API_KEY"}},
		{Gemini, map[string]string{Gemini: ""}, []string{"Google sign-in"}},
		{Copilot, map[string]string{Copilot: ""}, []string{"?copilot login"}},
		{Codex, map[string]string{Codex: "echo hooks apps"}, []string{"--ignore-rules", "lacks plugins, shell_snapshot"}},
		{Codex, map[string]string{Codex: "echo bad config >&2; false"}, []string{"bad config", "bad config", "?not logged in"}},
	} {
		standIns(t, c.scripts)
		t.Setenv("ANTHROPIC_API_KEY", "dummy")
		t.Setenv("FLAGS", strings.Join(claudeArgs(Config{}, "{}", ""), " "))
		got := Diagnose(t.Context(), c.name)
		if !slices.EqualFunc(got, c.want, func(p Problem, want string) bool {
			want, warning := strings.CutPrefix(want, "?")
			return strings.Contains(p.What, want) && p.Warning == warning && p.Fix != ""
		}) {
			t.Errorf("%s: got %+v, want %q", c.name, got, c.want)
		}
	}
}

func TestOldVersionIsNotAsked(t *testing.T) {
	out := standIns(t, map[string]string{Claude: `echo >"$OUT/asked"; cat "$RECORDINGS/claude-answer.jsonl"`})
	t.Setenv("VERSION", "2.1.99 (Claude Code)")
	_, err := ask(t, Config{Name: Claude}, Request{})
	wantError(t, err, "2.1.99 is too old", "upgrade", "2.1.248", "npm install")
	if _, statErr := os.Stat(filepath.Join(out, "asked")); statErr == nil || kindOf(err) != "unavailable" {
		t.Errorf("it was asked, or no other engine may take over: %v", err)
	}
	if got := Diagnose(t.Context(), Claude); len(got) != 1 || !strings.Contains(got[0].What, "upgrade") || got[0].Fix == "" {
		t.Errorf("doctor found %+v", got)
	}
	for _, version := range []string{"2.1.248", "v2.10.0-beta.1", "Some CLI 10.0.0."} {
		t.Setenv("VERSION", version)
		_, err := ask(t, Config{Name: Claude}, Request{})
		check(t, err)
	}
}

func TestKindsOfCustomFailure(t *testing.T) {
	for script, want := range map[string]string{
		"echo connection refused >&2; exit 7": "unavailable",
		"true":                                "unavailable",
		"echo Quota exceeded; false":          "quota",
		"echo the request exceeds the available context size >&2; false": "too long",
		"echo Verdict: changes required; echo quota >&2; false":          "final",
	} {
		_, err := ask(t, Config{Name: "mine", Command: script}, Request{})
		if got := kindOf(err); got != want {
			t.Errorf("%s: got %s, want %s", script, got, want)
		}
	}
}

func TestTimeoutIsNotAnOverflow(t *testing.T) {
	c := Config{Name: "mine", Command: "echo loading, context size 8192 >&2; sleep 600", Timeout: 200 * time.Millisecond}
	if _, err := ask(t, c, Request{}); kindOf(err) != "unavailable" {
		t.Errorf("got %v", err)
	}
}
