package testcount_test

import (
	"strings"
	"testing"

	"example.com/git-twoengines/runner/testcount"
)

// Each output is either of two runs, or of a passing test that prints a failing summary.
func TestAFailureStandsWhereAScriptMixesRuns(t *testing.T) {
	const start, failed, passed = "=== test session starts ===\n", "=== 1 failed in 0.1s ===\n", "=== 2 passed in 0.1s ===\n"
	outputs := []string{
		start + start + failed + passed,
		start + "[a] " + failed + passed,
		start + failed + passed,
		"=== RUN   TestA\n" + start + failed + "--- PASS: TestA (0.00s)\n",
		"  1 passing (1ms)\n  1 failing\n  ✔ a\n  1 passing (1ms)\n",
	}
	scripts := func(json string) files { return files{"package.json": `{"scripts": {` + json + `}}`} }
	for name, tt := range map[string]struct {
		command string
		files   files
		mixes   bool
	}{
		"one runner":               {"sh -c 'pytest 2>&1 && echo done &>log'", nil, false},
		"another shell":            {"sh -c 'pytest a & pytest b'", nil, true},
		"an npm script":            {"npm test", scripts(`"test": "npm run test:all", "test:all": "a & b"`), true},
		"an unused npm script":     {"npm test", scripts(`"test": "a && b", "dev": "a & b"`), false},
		"a package's script":       {"npm test -ws", files{"packages/a/package.json": `{"scripts": {"test": "a & b"}}`}, true},
		"a shell script":           {"./ci/run", files{"ci/run": "#!/bin/bash\na &\nb\nwait\n"}, true},
		"a filter":                 {"bash run.sh", files{"run.sh": "a | grep ed; b | tail -1"}, true},
		"a Makefile":               {"make test", files{"Makefile": "test: all\n\nall:\n\ta\n\ta & b\n"}, true},
		"an unused recipe":         {"make test", files{"Makefile": "test:\n\ta\nhelp:\n\tcat Makefile | grep :\n"}, false},
		"another tool's task":      {"go test", scripts(`"test": "a & b"`), false},
		"the command's own filter": {"pytest | grep -v noise", nil, false},
		"a file of tests":          {"pytest test_a.py", files{"test_a.py": "assert a & b"}, false},
	} {
		for _, output := range outputs {
			dir := t.TempDir()
			tt.files.write(t, dir)
			counter, err := testcount.New(testcount.Settings{MinTests: 1})
			if err != nil {
				t.Fatal(err)
			}
			counter.Start(tt.command, dir)
			_, _ = counter.Write([]byte(output))
			got := counter.Finish()
			if strings.Contains(got.Refusal, "reported failures") != tt.mixes || !tt.mixes && got.Refusal != "" {
				t.Errorf("%s, with %q: got %+v", name, output, got)
			}
		}
	}
}
