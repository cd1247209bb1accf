//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/proc"
)

func TestScript(t *testing.T) {
	t.Parallel()
	testscript.Run(t, params("testdata", programs(t)))
}

// TestEach runs the scripts for the two agents that the plugin serves.
func TestEach(t *testing.T) {
	t.Parallel()
	runFor(t, "testdata/each", engine.Claude, engine.Codex)
}

// TestEvery runs the scripts that every built-in engine must pass.
func TestEvery(t *testing.T) {
	t.Parallel()
	runFor(t, "testdata/every", engine.Names()...)
}

func runFor(t *testing.T, dir string, names ...string) {
	bin := programs(t)
	for _, name := range names {
		other := engine.Claude
		if name == engine.Claude {
			other = engine.Codex
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := params(dir, bin, "ENGINE="+name, "OTHER="+other)
			p.Condition = func(condition string) (bool, error) {
				if !engine.IsBuiltIn(condition) {
					return false, fmt.Errorf("unknown condition %q", condition)
				}
				return condition == name, nil
			}
			testscript.Run(t, p)
		})
	}
}

func params(dir, bin string, vars ...string) testscript.Params {
	return testscript.Params{
		Dir: dir, Cmds: commands(), RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			answers, err := filepath.Abs("testdata/answers")
			env.Setenv("ANSWERS", answers)
			// Copilot unpacks itself on its first run, which the scripts share.
			env.Setenv("COPILOT_CACHE_HOME", filepath.Join(filepath.Dir(bin), "copilot-cache"))
			env.Vars = append(env.Vars, vars...)
			return errors.Join(err, setUp(env, bin))
		},
	}
}

// programs fills the one folder on the scripts' PATH, so that no agent CLI
// installed on this machine can be reached.
func programs(t *testing.T) (bin string) {
	t.Helper()
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	bin = t.TempDir()
	link := func(target, name string) {
		if _, err := os.Stat(target); err != nil {
			t.Fatalf("%v; run: npm ci --prefix .e2e", err)
		}
		if err := os.Symlink(target, filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range append(engine.Names(), "opencode") {
		link(filepath.Join(root, ".e2e/node_modules/.bin", name), name)
	}
	link(filepath.Join(root, "cmd/internal/e2e/testdata/topic.sh"), "topic")

	const everyday = "bash bwrap socat cat chmod cp curl cut dirname env git grep head jq ls mkdir mktemp mv node rm sed sh sleep tail touch tr uname wc"
	for path := range strings.Lines(output(t, root, "type -P "+everyday)) {
		path = strings.TrimSpace(path)
		link(path, filepath.Base(path))
	}
	output(t, root, fmt.Sprintf("go build -o '%s' ./cmd/git-twoengines", bin))
	return bin
}

func output(t *testing.T, dir, script string) string {
	t.Helper()
	var out strings.Builder
	cmd := proc.Shell(script, dir, 10*time.Minute)
	cmd.Stdout, cmd.Stderr = &out, &out
	if err := proc.Run(t.Context(), cmd); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, &out)
	}
	return out.String()
}

const gitConfig = `[user]
name = Tester
email = tester@example.com
`

// The mock answers at once, so one retry shows what five would.
const codexConfig = `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.mock]
name = "mock"
base_url = "%s/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
request_max_retries = 1
stream_max_retries = 1
`

// setUp adds to the few variables that testscript sets; it passes on no others.
func setUp(env *testscript.Env, bin string) error {
	m := newMock()
	server := httptest.NewServer(m)
	env.Values[mockKey{}] = m
	t, _ := env.T().(testing.TB)
	env.Defer(func() {
		server.CloseClientConnections()
		server.Close()
		if !t.Failed() {
			for _, surprise := range m.surprises() {
				t.Error(surprise)
			}
		}
	})

	home := filepath.Join(env.WorkDir, "home") // beside TMPDIR: Codex objects to a home inside it
	env.Vars = append(env.Vars,
		"PATH="+bin, "HOME="+home, "SHELL="+filepath.Join(bin, "bash"), "GIT_CONFIG_NOSYSTEM=1", "MOCK_URL="+server.URL,
		"HTTPS_PROXY="+server.URL, "HTTP_PROXY="+server.URL, "ALL_PROXY="+server.URL, "NO_PROXY=127.0.0.1",
		"CLAUDE_CONFIG_DIR="+filepath.Join(home, ".claude"), "ANTHROPIC_BASE_URL="+server.URL, "ANTHROPIC_API_KEY=dummy",
		"DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"CODEX_HOME="+filepath.Join(home, ".codex"), "MOCK_KEY=dummy",
		"GOOGLE_GEMINI_BASE_URL="+server.URL, "GEMINI_API_KEY=dummy",
		"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL="+server.URL+"/v1", "COPILOT_MODEL=gpt-5.4")
	return errors.Join(
		writeDefault(filepath.Join(home, ".gitconfig"), gitConfig),
		writeDefault(filepath.Join(home, ".bash_profile"), "export PATH='"+bin+"'\n"), // /etc/profile resets it
		writeDefault(filepath.Join(home, ".claude/settings.json"), "{}\n"),
		writeDefault(filepath.Join(home, ".codex/config.toml"), fmt.Sprintf(codexConfig, server.URL)))
}

// writeDefault writes a file unless the script brings its own.
func writeDefault(file, text string) error {
	if _, err := os.Stat(file); err == nil {
		return nil
	}
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600))
}
