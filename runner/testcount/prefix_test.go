package testcount_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/git-twoengines/runner/testcount"
)

// behind puts a prefix before each line. A "%d" in it changes from line to line, as a clock does.
func behind(prefix string, output []byte) (prefixed []string) {
	for i, line := range strings.Split(strings.TrimSuffix(string(output), "\n"), "\n") {
		prefixed = append(prefixed, strings.ReplaceAll(prefix, "%d", fmt.Sprintf("%02d", i%60))+line+"\n")
	}
	return prefixed
}

func TestAPrefixChangesNothing(t *testing.T) {
	t.Parallel()
	settings := testcount.Settings{MinTests: 1}
	for _, s := range samples(t) {
		want := count(t, settings, s.output)
		if strings.Contains(want.Refusal, "printed") { // judged by what is missing, and a wrapper has lines of its own
			continue
		}
		for _, prefix := range []string{
			"tests-1  | ", "[0] ", "[test:unit  ] ", "@shop/a: ", "packages/a test: ", "api> ", "pytest -q -x tests/a\t",
			"16:00:%d web.1  | ", "Jan 04 16:00:%d ", "2027-01-04T16:00:%d.123Z ", "[16:00:%d.123] ", "1799078400.0000%d ",
			"#8 0.5%d ", "web-1  | 2027-01-04T16:00:%d.123Z [api] ",
		} {
			got := count(t, settings, []byte(strings.Join(behind(prefix, s.output), "")))
			if got.Tests != want.Tests || got.Failed != want.Failed || (got.Refusal == "") != (want.Refusal == "") {
				t.Errorf("%s behind %q: got %+v, want %+v", s.file, prefix, got, want)
			}
		}
	}
}

func TestTasksAreReadApart(t *testing.T) {
	t.Parallel()
	settings := testcount.Settings{MinTests: 1, Cache: true}
	all := samples(t)
	for i, a := range all {
		b := all[(i+1)%len(all)]
		first, second := behind("[a] ", a.output), behind("[b] ", b.output)
		var mixed []byte
		for line := range max(len(first), len(second)) {
			for _, task := range [][]string{first, second} {
				if line < len(task) {
					mixed = append(mixed, task[line]...)
				}
			}
		}
		wantFailed := count(t, settings, a.output).Failed || count(t, settings, b.output).Failed
		got := count(t, settings, mixed)
		if got.Failed != wantFailed || a.expect == "pass" && b.expect == "pass" && got.Refusal != "" {
			t.Errorf("%s beside %s: got %+v", a.file, b.file, got)
		}
	}
}

func TestWhatOnlyLooksLikeAPrefix(t *testing.T) {
	const start, passed = "=== test session starts ===\n", "=== 2 passed in 0.1s ===\n"
	var manyNames strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&manyNames, "case%d: PASS\n", i)
	}
	for name, tt := range map[string]struct {
		output  string
		want    int
		refusal string
	}{
		"a pytest test logs a run": {output: start + "child: 1 failed in 0.1s\n" + passed, want: 2},
		"a Go test logs a run":     {output: "=== RUN   TestA\n[child] --- FAIL: TestB (0.00s)\n[child] FAIL\n--- PASS: TestA (0.00s)\n", want: 1},
		"a Go test ends no line":   {output: "=== RUN   TestA\ngot: 3--- PASS: TestA (0.00s)\n", want: 1},
		"a label before a run":     {output: "unit: " + start + passed, want: 2},
		"a label before a crash":   {output: "unit: " + start + "test_a.py .", refusal: "stopped before"},
		"a task crashes":           {output: "[a] " + start + "[a] test_a.py .\n" + passed, want: 2, refusal: "stopped before"},
		"a task between two runs":  {output: start + passed + "[a] 1 failed in 0.1s\n" + passed, want: 3, refusal: "failures"},
		"more names than are kept": {output: manyNames.String() + "[a] 1 failed in 0.1s\n", want: 1, refusal: "failures"},
	} {
		got := count(t, testcount.Settings{MinTests: 1}, []byte(tt.output))
		if got.Tests != tt.want || (got.Refusal == "") != (tt.refusal == "") || !strings.Contains(got.Refusal, tt.refusal) {
			t.Errorf("%s: got %+v, want %d tests and refusal %q", name, got, tt.want, tt.refusal)
		}
	}
}
