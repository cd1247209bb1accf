package deps_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/git-twoengines/runner/deps"
)

type files map[string]string

func (f files) write(t *testing.T, dir string) {
	t.Helper()
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

func TestSecondInstall(t *testing.T) {
	const pip, module = "python3 -m venv .venv && .venv/bin/pip install -e '.[test]'", "web/node_modules/a/index.js"
	for name, tt := range map[string]struct {
		setup          string
		tests, changed files
		fails, reused  bool
	}{
		"source changed":          {setup: "cd web && npm ci", changed: files{"web/a.js": "2"}, reused: true},
		"tests wrote a cache":     {setup: "npm ci", tests: files{"web/node_modules/.cache/a": ""}, reused: true},
		"pip":                     {setup: pip, changed: files{"web/package.json": "2"}, reused: true},
		"lock file changed":       {setup: "npm ci", changed: files{"web/package-lock.json": "2"}},
		"a patch was added":       {setup: "npm ci", changed: files{"patches/a.patch": ""}},
		"requirements changed":    {setup: pip, changed: files{"requirements/dev.txt": ""}},
		"tests changed a package": {setup: "npm ci", tests: files{module: "other"}},
		"tests added a package":   {setup: "npm ci", tests: files{"web/node_modules/b/index.js": ""}},
		"the install failed":      {setup: "npm ci", fails: true},
		"an unknown command":      {setup: "./install"},
		"a condition":             {setup: "[ -d node_modules ] || npm ci"},
	} {
		t.Run(name, func(t *testing.T) {
			checkout, shelves := filepath.Join(t.TempDir(), "c"), t.TempDir()
			commit := files{"web/package-lock.json": "1", "fixture/node_modules/tracked.js": ""}
			commit.write(t, checkout)
			store := deps.NewStore(checkout, shelves)
			err := store.Install(tt.setup, func(command string) error {
				if command != tt.setup {
					t.Errorf("the first command is %q", command)
				}
				files{module: "a", ".venv/pyvenv.cfg": ""}.write(t, checkout)
				if tt.fails {
					return os.ErrInvalid
				}
				return nil
			})
			tt.tests.write(t, checkout)
			store.Save()
			if (err != nil) != tt.fails || !exists(checkout, "fixture/node_modules/tracked.js") || os.RemoveAll(checkout) != nil {
				t.Fatalf("the error is %v, or a tracked file is gone", err)
			}

			commit.write(t, checkout)
			tt.changed.write(t, checkout)
			_ = deps.NewStore(checkout, shelves).Install(tt.setup, func(command string) error {
				reused := exists(checkout, module) || exists(checkout, ".venv")
				if reused != tt.reused || reused && strings.Contains(command, "npm ci") || !reused && command != tt.setup {
					t.Errorf("reused is %v, and the command %q", reused, command)
				}
				return nil
			})
		})
	}
}

func TestCompiledCrates(t *testing.T) {
	checkout, shelves := filepath.Join(t.TempDir(), "c"), t.TempDir()
	for i, lock := range []string{"1", "1", "2"} {
		files{"Cargo.toml": "", "Cargo.lock": lock}.write(t, checkout)
		store := deps.NewStore(checkout, shelves)
		store.Restore()
		if exists(checkout, "target/debug/deps/a.rlib") != (i == 1) || exists(checkout, "target/debug/program") {
			t.Errorf("run %d starts with the wrong files", i)
		}
		files{"target/CACHEDIR.TAG": "", "target/debug/deps/a.rlib": "", "target/debug/program": ""}.write(t, checkout)
		store.Save()
		if err := os.RemoveAll(checkout); err != nil {
			t.Fatal(err)
		}
	}
}
