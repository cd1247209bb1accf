package testcount_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/git-twoengines/runner/testcount"
)

type files map[string]string

func (f files) write(t *testing.T, dir string) {
	t.Helper()
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestReports(t *testing.T) {
	const (
		two      = "<testsuite><testcase/><testcase/></testsuite>"
		skipped  = "<testsuite><testcase><skipped/></testcase></testsuite>"
		failed   = "<testsuite><testcase/><testcase><failure/></testcase></testsuite>"
		surefire = "services/api/target/surefire-reports/TEST-A.xml"
		gradle   = "build/test-results/test/TEST-A.xml"
		binary   = "build/test-results/test/binary/results.bin"
		fails    = `<testcase name="a"><failure/></testcase>`
		retried  = `<testsuite>` + fails + `<testcase name="b"/><testcase name="a"/></testsuite>`
		excuse   = "> Task :test\nThere were failing tests. See the report at: x\n"
	)
	plugin := files{"build.gradle.kts": `plugins { id("org.gradle.test-retry") version "1.6.2" }`}
	named := testcount.Settings{Results: []string{"./out/**/*.xml"}}
	for name, tt := range map[string]struct {
		settings        testcount.Settings
		command, output string
		before, written files
		want            int
		refusal         string
	}{
		"a quiet Maven":           {written: files{surefire: two}, want: 2},
		"Maven counts once":       {output: "Tests run: 2, Failures: 0, Errors: 0, Skipped: 0", written: files{surefire: two}, want: 2},
		"Gradle adds to pytest":   {output: "> Task :test\n3 passed in 0.1s", written: files{gradle: two}, want: 5},
		"pytest counts once":      {output: "2 passed in 0.1s", written: files{"junit.xml": two}, want: 2},
		"an unknown runner":       {output: "fine", written: files{"test-results/unit.xml": two}, want: 2},
		"an ignored failure":      {output: "fine", written: files{"web/junit.xml": failed}, want: 2, refusal: `JUnit XML ("web/junit.xml") reported failures`},
		"Gradle skips all":        {output: "> Task :test", written: files{gradle: skipped}, refusal: "Gradle skipped every test"},
		"Gradle finds none":       {output: "> Task :test", written: files{binary: ""}, refusal: "Gradle ran no tests"},
		"Gradle without XML":      {output: "> Task :test", written: files{binary: strings.Repeat("x", 186)}},
		"Bazel's target is empty": {output: "Executed 1 out of 1 test: 1 test passes.", written: files{"bazel-testlogs/a/b/test.xml": skipped}, refusal: "skipped every"},
		"an old pass":             {before: files{surefire: two}, refusal: "printed nothing"},
		"an old failure":          {output: "fine", before: files{surefire: failed, "junit.xml": failed, gradle: failed, binary: "x"}},
		"a dependency's report":   {output: "fine", written: files{"node_modules/a/junit.xml": failed}},
		"another kind of XML":     {output: "fine", written: files{"reports/lint.xml": "<checkstyle><error/></checkstyle>", "report.xml": "<"}},
		"a report cut short":      {written: files{surefire: two[:25]}, refusal: "cannot be read"},
		"Gradle retries":          {output: excuse, before: plugin, written: files{gradle: retried}, want: 2},
		"a name twice":            {output: "> Task :test", written: files{gradle: retried}, want: 3, refusal: "failures"},
		"another task fails":      {output: excuse + excuse, before: plugin, written: files{gradle: retried}, want: 2, refusal: "failures"},
		"no report of a retry":    {output: excuse, before: plugin, written: files{gradle: two}, want: 2, refusal: "failures"},
		"the retry fails too": {
			before: plugin, want: 4, refusal: "failures",
			written: files{gradle: "<testsuite>" + strings.Repeat(fails+`<testcase name="a"/>`, 2) + "</testsuite>"},
		},
		"another suite's": {
			settings: testcount.Settings{Owns: func(path string) bool { return strings.HasPrefix(path, "web/") }},
			written:  files{surefire: failed, "web/junit.xml": two}, want: 2,
		},
		"up to date, and allowed": {settings: testcount.Settings{Cache: true}, output: "> Task :test UP-TO-DATE", before: files{gradle: two}, want: 2},
		"a failure is up to date": {
			settings: testcount.Settings{Cache: true}, output: "> Task :test UP-TO-DATE", before: files{gradle: failed}, want: 2, refusal: "failures",
		},
		"named":                {settings: named, output: "9 passed in 0.1s", written: files{"out/a.xml": two, "out/b/c.xml": two, "junit.xml": failed}, want: 4},
		"named by its folder":  {settings: testcount.Settings{Results: []string{"out/"}}, written: files{"out/a.xml": two}, want: 2},
		"named, and old":       {settings: named, output: "9 passed in 0.1s", before: files{"out/a.xml": two}, refusal: "wrote no JUnit XML to ./out/**/*.xml"},
		"named, and not JUnit": {settings: named, written: files{"out/a.xml": "<coverage/>"}, refusal: "wrote no JUnit XML"},
		"named, and empty":     {settings: named, output: "9 passed in 0.1s", written: files{"out/a.xml": "<testsuites/>"}, refusal: "ran no tests"},
		"named hides nothing":  {settings: named, output: "1 failed in 0.1s", written: files{"out/a.xml": two}, want: 2, refusal: "pytest reported failures"},
		"TestMain returns":     {command: "go test ./...", output: "ok  \ta\t0.1s", refusal: "go test ran no tests"},
		"go in a container":    {command: "docker run app go test ./...", output: "ok  \ta\t0.1s"},
		"dotnet only restores": {command: "dotnet test", output: "  Determining projects to restore...", refusal: "dotnet test ran no tests"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			tt.settings.MinTests = 1
			counter, err := testcount.New(tt.settings)
			if err != nil {
				t.Fatal(err)
			}
			tt.before.write(t, dir)
			counter.Start(tt.command, dir)
			tt.written.write(t, dir)
			_, _ = counter.Write([]byte(tt.output))
			got := counter.Finish()
			if got.Tests != tt.want || (got.Refusal == "") != (tt.refusal == "") || !strings.Contains(got.Refusal, tt.refusal) {
				t.Errorf("got %+v, want %d tests and refusal %q", got, tt.want, tt.refusal)
			}
		})
	}
}

func TestOnlyGradlesOwnOldReportIsChanged(t *testing.T) {
	const report = "api/build/test-results/test/TEST-A.xml"
	for _, tt := range []struct {
		cache       bool
		other, want string
	}{
		{false, ".gradle/lock", "<testsuite/>\n"}, {true, ".gradle/lock", "<testsuite/>"}, {false, "README", "<testsuite/>"},
	} {
		dir := t.TempDir()
		files{report: "<testsuite/>", "api/build/test-results/test/binary/results-generic.bin": "x", tt.other: ""}.write(t, dir)
		counter, _ := testcount.New(testcount.Settings{Cache: tt.cache})
		counter.Start("gradle test", dir)
		if got, _ := os.ReadFile(filepath.Join(dir, report)); string(got) != tt.want {
			t.Errorf("%+v: the report is %q", tt, got)
		}
	}
}
