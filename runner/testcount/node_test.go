package testcount_test

import (
	"strings"
	"testing"

	"example.com/git-twoengines/runner/testcount"
)

func TestAFileThatNodeReportsAsATest(t *testing.T) {
	const script = "const assert = require('assert');\nassert.equal(1, 1);\n"
	for name, tt := range map[string]struct {
		reported string
		files    files
		counts   bool
	}{
		"empty":                    {"a.test.js", files{"a.test.js": ""}, false},
		"empty, of any name":       {"check.mjs", files{"check.mjs": "\n"}, false},
		"out of reach":             {"/app/check.js", nil, false},
		"commented out":            {"a.test.js", files{"a.test.js": "const assert = require('assert');\n// assert(1)\n/*\nassert(2)\n*/"}, false},
		"a helper":                 {"test/help.js", files{"test/help.js": "exports.same = (a, b) => assert.equal(a, b)"}, false},
		"its tests filtered out":   {"check.ts", files{"check.ts": "import test from 'node:test'\ntest('a', () => assert(1))"}, false},
		"its runner from a helper": {"a.test.js", files{"a.test.js": "const { it } = require('./help')\nit('a', () => assert(1))"}, false},
		"a script":                 {"a.test.js", files{"a.test.js": script}, true},
		"a script in a package":    {"test/a.js", files{"packages/web/test/a.js": script}, true},
		"a script in a container":  {"/app/test/a.js", files{"test/a.js": script}, true},
		"a script on Windows":      {`test\a.js`, files{"test/a.js": script}, true},
		"a script that throws":     {"test.js", files{"test.js": "if (!/a/.test(x)) throw new Error('no')"}, true},
		"named imports":            {"test.mjs", files{"test.mjs": "import { equal } from 'node:assert'\nequal(1, 1)"}, true},
		"a harness of its own":     {"test.js", files{"test.js": "function test(name, f) { f() }\ntest('a', () => assert(1))"}, true},
		"tape":                     {"test.js", files{"test.js": "const test = require('tape')\ntest('a', t => t.end())"}, true},
		"a dependency's script":    {"test.js", files{"test.js": "", "node_modules/a/test.js": script}, false},
		"another folder's script":  {"test.js", files{"test.js": "", "web/test.js": script}, false},
		"a test named like code":   {"index.js", files{"index.js": "exports.a = 1"}, true},
		"a sentence":               {"loads test/a.js", nil, true},
	} {
		for reporter, run := range map[string]struct{ output, report string }{
			"tap":   {output: "TAP version 13\nok 1 - NAME\n1..1\n# tests 1\n# suites 0\n# pass 1\n"},
			"spec":  {output: "✔ NAME (41.5ms)\nℹ tests 1\nℹ suites 0\nℹ pass 1\n"},
			"junit": {report: `<testsuites><testcase name="NAME" classname="test"/></testsuites>`},
		} {
			dir := t.TempDir()
			tt.files.write(t, dir)
			counter, err := testcount.New(testcount.Settings{MinTests: 1})
			if err != nil {
				t.Fatal(err)
			}
			counter.Start("npm test", dir)
			files{"junit.xml": strings.ReplaceAll(run.report, "NAME", tt.reported)}.write(t, dir)
			_, _ = counter.Write([]byte(strings.ReplaceAll(run.output, "NAME", tt.reported)))
			got := counter.Finish()
			if (got.Tests == 1) != tt.counts || (got.Refusal == "") != tt.counts {
				t.Errorf("%s, %s: got %+v", name, reporter, got)
			}
			if !tt.counts && run.output != "" && !strings.Contains(got.Refusal, "node:test") {
				t.Errorf("%s, %s: no way on in %q", name, reporter, got.Refusal)
			}
		}
	}
}
