package testenv_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/git-twoengines/runner/testenv"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func prepare(t *testing.T, run testenv.Run, env ...string) map[string]string {
	t.Helper()
	prepared, remove, err := testenv.Prepare(append([]string{"GOENV=off", "CARGO_HOME=" + t.TempDir()}, env...), run)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(remove)
	vars := map[string]string{}
	for _, entry := range prepared {
		name, value, _ := strings.Cut(entry, "=")
		vars[name] = value
	}
	return vars
}

func TestSelection(t *testing.T) {
	for entry, want := range map[string]string{
		"GOFLAGS=-mod=mod -count=1 -test.v -cover -race":         "",
		"GOFLAGS=-short -run=A -mod=mod --test.skip=B":           "GOFLAGS=-short -run=A --test.skip=B",
		"PYTEST_ADDOPTS=-q -n 4 --color=yes --cov --maxfail=1":   "",
		`PYTEST_ADDOPTS=-k "a or b" --password=x -mslow --lf`:    `PYTEST_ADDOPTS=-k "a or b" -mslow --lf`,
		"PYTEST_ADDOPTS=-q tests/unit a/b.py::c --ignore-glob x": "PYTEST_ADDOPTS=tests/unit a/b.py::c --ignore-glob x",
		"MAVEN_OPTS=-Xmx1g -Dtoken=secret -Dtest.port=1":         "",
		"MAVEN_ARGS=-B -DskipTests -pl api":                      "MAVEN_ARGS=-DskipTests -pl api",
		"NODE_OPTIONS=--max-old-space-size=4096":                 "",
		"NODE_OPTIONS=--test-name-pattern=a":                     "NODE_OPTIONS=--test-name-pattern=a",
		"MAKEFLAGS=sw -j4 --no-print-directory":                  "",
		"MAKEFLAGS=ik -- TESTS=a":                                "MAKEFLAGS=ik TESTS=a",
		"GTEST_FILTER=A.*":                                       "GTEST_FILTER=A.*",
		"GTEST_FILTER=":                                          "",
		"TEST=1":                                                 "",
	} {
		if got := strings.Join(testenv.Selection([]string{"GOENV=off", entry}), "\n"); got != want {
			t.Errorf("%s: got %q, want %q", entry, got, want)
		}
	}
	settings := write(t, filepath.Join(t.TempDir(), "env"), "GOFLAGS=-short\r\n")
	got := testenv.Selection([]string{"TOXENV=lint", "GOENV=" + settings})
	if want := []string{"GOFLAGS=-short", "TOXENV=lint"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestToxShowsWhatRanInParallel(t *testing.T) {
	vars := prepare(t, testenv.Run{Dir: t.TempDir()}, "TOX_OVERRIDE=testenv.pass_env+=A", "TOX_LIST_DEPENDENCIES=false")
	if !strings.HasPrefix(vars["TOX_OVERRIDE"], "testenv.pass_env+=A;testenv.parallel_show_output=true;") ||
		vars["TOX_LIST_DEPENDENCIES"] != "true" {
		t.Errorf("got %v", vars)
	}
}

func TestGoKeepsTheUsersSettings(t *testing.T) {
	run := testenv.Run{Dir: t.TempDir()}
	vars := prepare(t, run, "GOENV="+write(t, filepath.Join(t.TempDir(), "env"), "GOFLAGS=-mod=mod\nGOPRIVATE=x"))
	settings, _ := os.ReadFile(vars["GOENV"])
	if vars["GOFLAGS"] != "" || !strings.Contains(string(settings), "GOPRIVATE=x\n") ||
		!strings.HasSuffix(string(settings), "\nGOFLAGS=-mod=mod -test.v -count=1\n") {
		t.Errorf("GOFLAGS is %q and the settings are %q", vars["GOFLAGS"], settings)
	}
	run.Cache = true
	if vars = prepare(t, run, "GOFLAGS=-race"); vars["GOFLAGS"] != "-race -test.v" || vars["TURBO_FORCE"] != "" {
		t.Errorf("with the cache on: %v", vars)
	}
}

func TestAProjectsDefaultStays(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "Makefile"), "export PYTHONPATH ?= src\n")
	vars := prepare(t, testenv.Run{Dir: dir, Command: `MAVEN_OPTS=${MAVEN_OPTS:--Xmx1g} GRADLE_OPTS=${GRADLE_OPTS:-} make`})
	if vars["PYTHONPATH"] != "" || vars["MAVEN_OPTS"] != "" || vars["GRADLE_OPTS"] == "" {
		t.Errorf("got %v", vars)
	}
}

func TestCargoFolders(t *testing.T) {
	parent, shared := t.TempDir(), t.TempDir()
	a, b := testenv.Run{Dir: filepath.Join(parent, "a")}, testenv.Run{Dir: filepath.Join(parent, "b")}
	if got := prepare(t, a)["CARGO_TARGET_DIR"] + prepare(t, a, "CARGO_TARGET_DIR=out")["CARGO_TARGET_DIR"]; got != "out" {
		t.Errorf("a folder of the checkout's own became %q", got)
	}
	apart := func(name, within string, env ...string) {
		t.Helper()
		first, again, other := prepare(t, a, env...)[name], prepare(t, a, env...)[name], prepare(t, b, env...)[name]
		if filepath.Dir(first) != within || first != again || first == other {
			t.Errorf("%s is %q, then %q, and %q in another checkout", name, first, again, other)
		}
	}
	apart("CARGO_TARGET_DIR", shared, "CARGO_TARGET_DIR="+shared)
	write(t, filepath.Join(parent, ".cargo", "config.toml"), "[build]\njobs = 2\ntarget-dir = 'all'\nbuild-dir = 'work'\n")
	apart("CARGO_TARGET_DIR", filepath.Join(parent, "all"))
	apart("CARGO_BUILD_BUILD_DIR", filepath.Join(parent, "work"))
}

func TestWorkspacePackagesMustBeTheCheckoutsOwn(t *testing.T) {
	main := t.TempDir()
	nested := filepath.Join(main, "worktrees", "a")
	install := func(dir string) {
		t.Helper()
		link := filepath.Join(dir, "node_modules", "sum")
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(filepath.Join("..", "packages", "sum"), link)); err != nil {
			t.Skip(err)
		}
	}
	for _, dir := range []string{main, nested} {
		write(t, filepath.Join(dir, "package.json"), `{"workspaces": ["./packages/*"]}`)
		write(t, filepath.Join(dir, "packages", "sum", "package.json"), `{"name": "sum"}`)
		write(t, filepath.Join(dir, "packages", "shop", "package.json"), `{"name": "shop"}`)
	}
	install(main)
	if err := testenv.CheckWorkspaces(nested); err != nil {
		t.Errorf("no package uses another, yet: %v", err)
	}
	write(t, filepath.Join(nested, "packages", "shop", "package.json"), `{"name": "shop", "dependencies": {"sum": "*"}}`)
	if err := testenv.CheckWorkspaces(nested); err == nil || !strings.Contains(err.Error(), `"sum" from`) {
		t.Errorf("with the outer work tree's package: %v", err)
	}
	install(nested)
	if err := testenv.CheckWorkspaces(nested); err != nil {
		t.Errorf("with its own: %v", err)
	}
}
