//go:build e2e

// Package stacks takes small real projects from init to a counted pass, with
// their real tools and no network. `make stack-tools` installs the tools on Debian.
package stacks

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// programs is all that the scripts can reach, so no agent CLI is among them.
const programs = "ar as bash basename cargo cat cc cp cut dirname env expr git go grep java ld ls make gzip mkdir mv mvn " +
	"node npm perl prove python3 readlink rm rustc rustdoc sed sh tar touch tr uname which"

func TestStacks(t *testing.T) {
	bin := t.TempDir()
	for name := range strings.FieldsSeq(programs) {
		path, err := exec.LookPath(name)
		if name == "python3" { // the one that has Debian's pytest
			path, err = exec.LookPath("/usr/bin/python3")
		}
		if err == nil {
			err = os.Symlink(path, filepath.Join(bin, name))
		}
		if err != nil {
			t.Fatalf("%v; run: make stack-tools", err)
		}
	}
	run := func(name string, args ...string) string {
		out, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", name, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	run("go", "build", "-o", bin, "../../../git-twoengines")
	goCache := run("go", "env", "GOCACHE")
	home, _ := os.UserHomeDir()

	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// commit commits all that is in the current folder.
			"commit": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Check(ts.Exec("bash", "-c", "git add -A && git commit -qm Change"))
			},
		},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "PATH="+bin, "HOME="+env.WorkDir, "GIT_CONFIG_NOSYSTEM=1", "LANG=C.UTF-8",
				"GOCACHE="+goCache, "GOPROXY=off", "npm_config_offline=true", "npm_config_update_notifier=false", "PIP_NO_INDEX=1",
				"CARGO_NET_OFFLINE=true", "RUSTUP_HOME="+cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup")))
			const config = "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n"
			return os.WriteFile(filepath.Join(env.WorkDir, ".gitconfig"), []byte(config), 0o600)
		},
	})
}
