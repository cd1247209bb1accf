package junit_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"example.com/git-twoengines/runner/junit"
)

// realReports says what is in testdata, which the runners wrote.
func realReports() map[string]junit.Counts {
	return map[string]junit.Counts{
		"bazel": {Ran: 1}, "bun": {Ran: 2, Skipped: 2}, "deno": {Ran: 3, Skipped: 1}, "googletest": {Ran: 2, Skipped: 2},
		"gradle": {Ran: 2, Skipped: 1}, "nextest-flaky": {Ran: 4}, "node-failed": {Ran: 3, Skipped: 1, Failed: true, Recovered: 1},
		"playwright-failed": {Ran: 2, Failed: true}, "pytest": {Ran: 3, Skipped: 1}, "surefire": {Ran: 2, Skipped: 1},
		"surefire-allskip": {Skipped: 1}, "surefire-failed": {Ran: 2, Failed: true}, "surefire-flaky": {Ran: 1},
	}
}

func load(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".xml"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRealReports(t *testing.T) {
	for name, want := range realReports() {
		plain := load(t, name)
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(plain)
		windows := append([]byte("\uFEFF"), bytes.ReplaceAll(plain, []byte("\n"), []byte("\r\n"))...)
		for _, data := range [][]byte{plain, wide, windows} {
			if got, err := junit.Read(bytes.NewReader(data), nil); got != want || err != nil {
				t.Errorf("%s: got %+v, %v; want %+v", name, got, err, want)
			}
		}
		if _, err := junit.Read(bytes.NewReader(plain[:len(plain)-20]), nil); err == nil {
			t.Errorf("%s: no error though it is cut short", name)
		}
	}
}

func TestOddReports(t *testing.T) {
	const twice = `<testcase name="a"><failure/></testcase><testcase name="a"/></testsuite>`
	for report, want := range map[string]junit.Counts{
		"<?xml version='1.0' encoding='ISO-8859-1'?><testsuite><testcase name='\xe9'>\x1b[0m</testcase></testsuite>": {Ran: 1},

		`<testsuite><testsuite><testsuite><testcase/></testsuite></testsuite></testsuite>`: {Ran: 1},
		`<testsuite><testcase><failure/><skipped/></testcase></testsuite>`:                 {Ran: 1, Failed: true},
		`<testsuite><testcase/><error/></testsuite>`:                                       {Ran: 1, Failed: true},
		`<testsuite tests="1" errors="1"/>`:                                                {Failed: true},
		`<testsuite>` + twice:                                                              {Ran: 2, Failed: true, Recovered: 1},
		`<testsuite><properties><property name="go.version"/></properties>` + twice:        {Ran: 1},
	} {
		if got, err := junit.Read(strings.NewReader(report), nil); got != want || err != nil {
			t.Errorf("%q: got %+v, %v; want %+v", report, got, err, want)
		}
	}
	if _, err := junit.Read(strings.NewReader("<checkstyle><error/></checkstyle>"), nil); !errors.Is(err, junit.ErrNotJUnit) {
		t.Errorf("another kind of report gave %v", err)
	}
}

func TestAReportInAnOldFolderIsFound(t *testing.T) {
	watch := junit.Watch{Dir: t.TempDir()}
	module := filepath.Join(watch.Dir, "web")
	old := time.Now().Add(-time.Hour)
	if err := errors.Join(os.Mkdir(module, 0o700), os.Chtimes(module, old, old), os.Chtimes(watch.Dir, old, old)); err != nil {
		t.Fatal(err)
	}
	watch.Start(true)
	if err := os.WriteFile(filepath.Join(module, "junit.xml"), load(t, "pytest"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := watch.Reports(false); len(got) != 1 || got[0].Ran != 3 {
		t.Errorf("got %+v", got)
	}
}

func FuzzRead(f *testing.F) {
	for name := range realReports() {
		f.Add(load(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, _ := junit.Read(bytes.NewReader(data), nil); got.Ran+got.Skipped > bytes.Count(data, []byte("<")) {
			t.Errorf("%+v is more than there are elements", got)
		}
	})
}
