package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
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

// TestScript runs testdata/script through the real binary and real git.
func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Condition:           condition,
		Setup: func(env *testscript.Env) error {
			vars, err := scriptEnv(env.WorkDir)
			env.Vars = append(env.Vars, vars...)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "capture": capture},
	})
}

// scriptEnv gives a script a HOME of its own, the programs in testdata/bin, and no agent CLI.
func scriptEnv(work string) ([]string, error) {
	helpers, err := filepath.Abs("testdata/bin")
	if err != nil {
		return nil, err
	}
	home := filepath.Join(work, ".home")
	env := []string{
		"HOME=" + home,
		"PATH=" + helpers + string(os.PathListSeparator) + os.Getenv("PATH"),
		"SOURCE=" + filepath.Join(helpers, "../../../.."),
		"HOOK_TOOLS=" + filepath.Join(helpers, "../../../../.tools/hook-managers/bin") + string(os.PathListSeparator) +
			filepath.Join(helpers, "../../../../.tools/husky/node_modules/.bin"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(work),
		"GATE_CMD=echo fine",
		"BUILDER=claude",
		"REVIEWER=fake",
	}
	// The suite also runs on other repository formats, and under the race detector.
	for _, name := range []string{"GIT_DEFAULT_HASH", "GIT_DEFAULT_REF_FORMAT", "GORACE"} {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	if err := os.Mkdir(home, 0o700); err != nil {
		return nil, err
	}
	return env, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o600)
}

// condition adds what scripts need that is no program.
func condition(name string) (bool, error) {
	switch name {
	case "bash-completion":
		_, err := os.Stat("/usr/share/bash-completion/bash_completion")
		return err == nil, nil
	case "config-hooks": // git 2.54 and later
		out, err := exec.CommandContext(context.Background(), "git", "help", "--config").Output()
		return strings.Contains(string(out), "\nhook."), err
	case "hook-tools":
		var missing error
		for _, program := range []string{"hook-managers/bin/lefthook", "husky/node_modules/.bin/husky"} {
			_, err := os.Stat("../../.tools/" + program)
			missing = errors.Join(missing, err)
		}
		if missing != nil && os.Getenv("NEED_HOOK_TOOLS") != "" {
			return false, fmt.Errorf("NEED_HOOK_TOOLS is set: %w", missing)
		}
		return missing == nil, nil
	case "mounts":
		out, err := exec.CommandContext(context.Background(), "testdata/bin/with-mounts", "mount", "-t", "tmpfs", "probe", "testdata").CombinedOutput()
		if err != nil && os.Getenv("NEED_MOUNTS") != "" {
			return false, fmt.Errorf("NEED_MOUNTS is set, and there is no mount namespace to be had: %w: %s", err, out)
		}
		return err == nil, nil
	}
	return false, fmt.Errorf("unknown condition %q", name)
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
