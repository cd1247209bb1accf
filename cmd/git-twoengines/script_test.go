package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"git-twoengines": main})
}

const gitConfig = `[user]
	name = Ann
	email = ann@example.com
[init]
	defaultBranch = main
[advice]
	detachedHead = false
[gc]
	auto = 0
[maintenance]
	auto = false
[twoengines "engine.fake"]
	command = fake-engine fake
[twoengines "engine.other"]
	command = fake-engine other
`

// TestScript runs testdata/script through the real binary and real git. Each
// script has a HOME of its own, the programs in testdata/bin, and no agent CLI.
func TestScript(t *testing.T) {
	helpers, err := filepath.Abs("testdata/bin")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Condition:           condition,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Setenv("HOME", home)
			env.Setenv("PATH", helpers+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("SOURCE", filepath.Join(helpers, "../../../.."))
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			env.Setenv("GATE_CMD", "echo fine")
			env.Setenv("BUILDER", "claude")
			env.Setenv("REVIEWER", "fake")
			// The suite also runs on other repository formats.
			for _, name := range []string{"GIT_DEFAULT_HASH", "GIT_DEFAULT_REF_FORMAT"} {
				if value := os.Getenv(name); value != "" {
					env.Setenv(name, value)
				}
			}
			if err := os.Mkdir(home, 0o700); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "capture": capture},
	})
}

// condition adds [bash-completion], which is a file and no program.
func condition(name string) (bool, error) {
	if name != "bash-completion" {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	_, err := os.Stat("/usr/share/bash-completion/bash_completion")
	return err == nil, nil
}

// exits N program args... runs a program that must end with status N.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits status program args...")
	}
	status := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int }) //nolint:errorlint // Exec does not wrap
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// capture NAME program args... sets a variable to a program's trimmed output.
func capture(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: capture NAME program args...")
	}
	ts.Check(ts.Exec(args[1], args[2:]...))
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}
