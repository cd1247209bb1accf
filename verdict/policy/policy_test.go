package policy_test

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/git-twoengines/verdict/policy"
)

const sample = `[test]
command = """
make build
make test"""
min-tests = 0
timeout = "90s"
skip = ["docs/"]

[[suite]]
name = "web"
command = """
npm run build
npm test"""
paths = ["web/"]
results = ["web/junit.xml"]

[[check]]
name = "vet"
command = "go vet ./..."
paths = ["*.go", "!vendor/"]

[review]
rules = ["no naïve loops", "docs/rules.md"]
`

func TestReadsFilesAsEditorsSaveThem(t *testing.T) {
	want := policy.Parse([]byte(sample))
	if want.Err != nil || want.Test.Command != "make build\nmake test" || want.Test.Minimum() != 0 || len(want.Review.Rules) != 2 {
		t.Fatalf("%+v", want)
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "BOM": "\ufeff" + sample, "UTF-16": wide,
		"spacing": strings.ReplaceAll(sample, " = ", "\t=  "), "no final break": strings.TrimSpace(sample),
	} {
		if got := policy.Parse([]byte(text)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"[test]\n\ncomand = 'x'":                          `line 3: unknown key "test.comand"`,
		"# tests\n[tests]\ncommand = 'x'":                 `line 2: unknown key "tests"`,
		"[test]\ncommand = 'a'\nCommand = 'b'":            `line 3: unknown key "test.Command"`,
		"[review]\nexclude = []\npaths = [\n'a',\n]":      `line 3: unknown key "review.paths"`,
		"[[check]]\nname = 'command'\n[commits]\nname=''": `line 4: unknown key "commits.name"`,
		"[test]\ncommand = ' '":                           "line 2: test.command is empty",
		"[test]\ncommand = go test":                       "line 2",
		"[test]\ntimeout = 90":                            "not a time",
		"[test]\ncount-re = '('":                          "count-re",
		"[test]\nmin-tests = -1":                          "negative",
		"[[check]]\nname = 'a'":                           "needs both",
		"[[check]]\nname = 'commits'\ncommand = 'x'":      "is taken",
		"[review]\nexclude = ['*.{js,ts}']":               "not a pattern",
		"[review]\nengines = []":                          "is empty",
		"[review]\ndual = true\nengines = ['codex']":      "needs two",
		"test.results = ['x']\nsuite = [{name = 'a', command = 'x'}, {name = 'b', command = 'y'}]": "two suites",
		"[test]\nretries = -1":                                               "test.retries",
		"[test]\nretries = 11":                                               "test.retries",
		"[test]\nresults = ['../a.xml']":                                     "test.results",
		"[test]\nskip = ['./docs']":                                          "test.skip",
		"[[suite]]\nname = 'a'":                                              "needs both",
		"[suite]\nname = 'a'\ncommand = 'x'":                                 "line 1",
		"[[suite]]\nname = 'a'\ncommand = 'x'\npath = 'y'":                   `line 4: unknown key "suite.path"`,
		"[[suite]]\nname = 'a'\ncommand = 'x'\nskip = ['y']":                 "belongs under [test]",
		"[[suite]]\nname = 'a'\ncommand = 'x'\ncount-re = '('":               `suite "a": count-re`,
		"suite = [{name = 'a', command = 'x'}, {name = 'a', command = 'y'}]": "is taken",
		"[signing]\nsigners = '../keys'":                                     "inside the repository",
	} {
		if err := policy.Parse([]byte(text)).Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestSuitesTakeDefaultsOnlyFromATestTableWithoutACommand(t *testing.T) {
	const rest = `
min-tests = 5
isolate = true
results = ["all.xml"]
skip = ["*.md"]
[[suite]]
name = "own"
command = "a"
min-tests = 2
isolate = false
results = ["own.xml"]
[[suite]]
name = "plain"
command = "b"
`
	file := policy.Parse([]byte("[test]" + rest))
	if file.Err != nil || len(file.AllSuites()) != 2 {
		t.Fatalf("%+v", file)
	}
	own, plain := file.Suites[0], file.Suites[1]
	if own.Minimum() != 2 || own.Isolate || own.Results[0] != "own.xml" {
		t.Errorf("a suite's own keys lost: %+v", own)
	}
	if plain.Minimum() != 5 || !plain.Isolate || plain.Results[0] != "all.xml" {
		t.Errorf("the defaults are not those of [test]: %+v", plain)
	}
	suites := policy.Parse([]byte("[test]\ncommand = 'c'" + rest)).AllSuites()
	if len(suites) != 3 || suites[2].Isolate || suites[2].Minimum() != 1 {
		t.Errorf("beside a test command: %+v", suites)
	}
}

func TestSuitesFor(t *testing.T) {
	const text = `
test = {skip = ["docs/", "*.md", "*.toml"]}
suite = [{name = "web", command = "w", paths = ["web/"]}, {name = "api", command = "a", paths = ["api/"]}]
`
	file := policy.Parse([]byte(text))
	for changed, want := range map[string]string{
		"README.md docs/a.go web/b.md": "",
		"web/a.js README.md":           "web",
		"web/a.js api/b.go":            "web api",
		"web/a.js Makefile":            "web api",
		policy.FileName:                "web api",
		"":                             "web api",
	} {
		var names []string
		for _, suite := range file.SuitesFor(func() []string { return strings.Fields(changed) }) {
			names = append(names, suite.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%q needs %q, want %q", changed, got, want)
		}
	}
}

func TestABrokenFileDoesNotSwitchSigningOff(t *testing.T) {
	if file := policy.Parse([]byte("[signing\nsigners = 'keys'")); file.Err == nil || file.Signing.Signers == "" {
		t.Errorf("%+v", file)
	}
}

func TestPatterns(t *testing.T) {
	matches := policy.Patterns{"*.go", "/docs/", "!vendor/"}.Matcher()
	for path, want := range map[string]bool{"a/b.go": true, "docs/x.md": true, "a/docs/x.md": false, "vendor/c.go": false, "go.mod": false} {
		if matches(path) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}

func TestMessageFaults(t *testing.T) {
	rules := policy.Commits{Conventional: true, ForbidAIMarkers: true}
	for message, want := range map[string]int{
		"fix(parser)!: skip blanks":                                 0,
		"feat: x\n\nCo-authored-by: Claude Martin <cm@example.com>": 0,
		"docs: say that the table is generated with a script":       0,
		"Fix the parser": 1,
		"fix:no space":   1,
		"feat: x\n\nCo-Authored-By: Claude <noreply@anthropic.com>":  1,
		"wip\n\n🤖 Generated with [Claude Code](https://example.com)": 2,
	} {
		if got := rules.MessageFaults(message, false); len(got) != want {
			t.Errorf("%q: %q", message, got)
		}
	}
	if got := rules.MessageFaults("Merge branch 'main'", true); len(got) > 0 {
		t.Errorf("a merge: %q", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		file := policy.Parse(data)
		for _, check := range file.Checks {
			if file.Err == nil && (check.Name == "" || check.Command == "") {
				t.Fatalf("accepted %+v", check)
			}
		}
	})
}
