package testcount_test

import (
	"bytes"
	"flag"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/git-twoengines/runner/lines"
	"example.com/git-twoengines/runner/testcount"
)

func TestSettings(t *testing.T) {
	const huge = "99999999999999999999999"
	tests := []struct {
		name, output, countRE string
		min, want             int
		refusal               string
	}{
		{name: "empty", min: 1, refusal: "printed nothing"},
		{name: "only blanks and colour", output: "\uFEFF \r\n\x1b[0m\n", min: 1, refusal: "printed nothing"},
		{name: "empty, checks off"},
		{name: "unknown", output: "running 3 tests\nall good\n", min: 1},
		{name: "unknown, minimum", output: "all good\n", min: 2, refusal: "set --count-re"},
		{name: "uncounted, minimum", output: "ok  \tx\t0.1s\n", min: 2, refusal: "set --count-re"},
		{name: "uncounted beside none", output: "ok  \tx\t0.1s\nno tests ran in 0.1s\n", min: 1},
		{name: "at the minimum", output: "3 passed in 0.1s", min: 3, want: 3},
		{name: "below the minimum", output: "3 passed in 0.1s", min: 4, want: 3, refusal: "is 3, below --min-tests 4"},
		{name: "skipped", output: "3 skipped in 0.1s", min: 1, refusal: "pytest skipped every test"},
		{name: "skipped, checks off", output: "3 skipped in 0.1s"},
		{name: "failed, checks off", output: "1 failed in 0.1s", want: 1, refusal: "pytest reported failures"},
		{name: "replayed, checks off", output: "ok  \tx\t(cached)\n", refusal: "go test replayed an earlier result instead of running the tests: give it -count=1"},
		{name: "replayed, as JSON", output: `{"Action":"output","Package":"x","Output":"ok  \tx\t(cached)\n"}`, refusal: "replayed"},
		{name: "go test skips, and a TestMain returns", output: "=== RUN   TestA\n--- SKIP: TestA (0.00s)\nPASS\nok  \ta\t0.1s\nok  \tb\t0.1s\n", min: 1, refusal: "skipped every test"},
		{name: "make in German", output: "make: „test“ ist bereits aktuell.\n", min: 1, refusal: ".PHONY"},
		{name: "make fails unseen", output: "bad\nmake: *** [Makefile:2: test] Error 1\n", refusal: "make reported failures"},
		// The output in these rows is written after the runners' formats, not captured.
		{name: "Elixir 1.20", output: "Finished in 0.1 seconds\n\nResult: 3 passed (1 doctest, 2 tests), 1 skipped\n", min: 1, want: 3},
		{name: "Elixir 1.20 fails", output: "Finished in 0.1 seconds\n\nResult: 2/3 passed\nFailed: 1 test\n", want: 3, refusal: "mix test reported"},
		{name: "Elixir 1.20 skips", output: "Finished in 0.1 seconds\n\nResult: 0 tests, 2 excluded\n", min: 1, refusal: "skipped every test"},
		{name: "dotnet's new platform", output: "Test run summary: Passed!\n  a.dll passed\n\n  total: 3\n  failed: 0\n  succeeded: 2\n  skipped: 1\n", min: 1, want: 2},
		{name: "dotnet's new platform, none", output: "Test run summary: Zero tests ran\n  total: 0\n", min: 1, refusal: "ran no tests"},
		{name: "tox 3 skips", output: "SKIPPED:  py38: InterpreterNotFound: python3.8\n  congratulations :)\n", min: 1, refusal: "tox ran no tests"},
		{name: "tox 3 passes", output: "  py: commands succeeded\n  congratulations :)\n", min: 1},
		{name: "Android module without tests", output: "> Task :a:testDebugUnitTest\n> Task :b:testDebugUnitTest NO-SOURCE\n> Task :b:test UP-TO-DATE\n", min: 1},
		{name: "go test logs a run of itself", output: "=== RUN   TestA\n        --- PASS: TestA (0.00s)\n--- PASS: TestA (0.01s)\n", min: 1, want: 1},
		{name: "gotestsum interleaves packages", output: "=== RUN   TestA\n=== RUN   TestB\n--- PASS: TestB (0.00s)\n--- PASS: TestA (0.00s)\nDONE 2 tests in 0.1s\n", min: 1, want: 2},
		{name: "old pytest, long run", output: "== 2 passed in 1.5 seconds ==\n3 passed in 61.00s (0:01:01)\n", min: 1, want: 5},
		{name: "expression sums", output: "passed 2\r\n\x1b[32mpassed 010\x1b[0m\r\n", countRE: `^passed ([0-9]+)$`, min: 1, want: 12},
		{name: "expression without group", output: "PASS a PASS\nPASS b", countRE: `\<PASS\>`, min: 1, want: 2},
		{name: "expression with empty group", output: "ok\nok 5\n", countRE: `^ok ?([[:digit:]]*)`, min: 1, want: 6},
		{name: "expression, longest match", output: "n=12\n", countRE: `n=(1|12)`, min: 1, want: 12},
		{name: "expression outranks a runner", output: "3 passed in 0.1s\n", countRE: `^did ([0-9]+)`, min: 1, refusal: "found no tests"},
		{name: "expression keeps failures", output: "1 failed, 3 passed in 0.1s\n", countRE: `([0-9]+) passed`, min: 1, want: 3, refusal: "reported failures"},
		{name: "expression, no number", output: "ok 5\n", countRE: `^(ok) [0-9]+`, min: 1, refusal: "not a number"},
		{name: "expression overflows", output: strings.Repeat(huge+"\n", 3), countRE: `(.+)`, min: 1, want: 1<<30 - 1},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := count(t, testcount.Settings{CountRE: tt.countRE, MinTests: tt.min}, []byte(tt.output))
			if got.Tests != tt.want || (got.Refusal == "") != (tt.refusal == "") || !strings.Contains(got.Refusal, tt.refusal) {
				t.Errorf("got %+v, want %d tests and refusal %q", got, tt.want, tt.refusal)
			}
		})
	}
}

func TestBadSettings(t *testing.T) {
	for want, settings := range map[string]testcount.Settings{
		"min-tests is -1": {MinTests: -1},
		`count-re "(a"`:   {CountRE: "(a"},
	} {
		if _, err := testcount.New(settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("New(%+v) = %v, want %q", settings, err, want)
		}
	}
}

var allPairs = flag.Bool("all-pairs", false, "try every pair of samples, not only those of one runner and a tenth of the rest")

func partners(all []sample, i int) (chosen []sample) {
	for j, other := range all {
		if *allPairs || other.runner == all[i].runner || (i+j)%10 == 0 {
			chosen = append(chosen, other)
		}
	}
	return chosen
}

// A command such as "a; b" must be refused for a's failures whatever b is, and the reverse.
func TestNoRunHidesAnothersFailure(t *testing.T) {
	t.Parallel()
	all := samples(t)
	for i, failing := range all {
		if failing.failed == "0" {
			continue
		}
		for _, other := range partners(all, i) {
			for _, pair := range [][2]sample{{failing, other}, {other, failing}} {
				if got := count(t, testcount.Settings{Cache: true}, pair[0].output, []byte("\n"), pair[1].output); got.Refusal == "" {
					t.Errorf("%s then %s passes", pair[0].file, pair[1].file)
				}
			}
		}
	}
}

func TestPassingRunsPassTogether(t *testing.T) {
	t.Parallel()
	all := slices.DeleteFunc(samples(t), func(s sample) bool { return s.expect != "pass" || strings.Contains(s.file, "decoy-failure") })
	for i, a := range all {
		for _, b := range partners(all, i) {
			if got := count(t, testcount.Settings{MinTests: 1, Cache: true}, a.output, []byte("\n"), b.output); got.Refusal != "" {
				t.Errorf("%s then %s: %s", a.file, b.file, got.Refusal)
			}
		}
	}
}

func TestChunksAndLineEndsChangeNothing(t *testing.T) {
	all := samples(t)
	rapid.Check(t, func(rt *rapid.T) {
		var output []byte
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(all)-1), 1, 3).Draw(rt, "samples") {
			output = append(output, all[i].output...)
		}
		settings := testcount.Settings{MinTests: 1, CountRE: rapid.SampledFrom([]string{"", `([0-9]+) pass`}).Draw(rt, "count-re")}
		want := count(t, settings, output)
		if rapid.Bool().Draw(rt, "crlf") {
			output = bytes.ReplaceAll(output, []byte("\n"), []byte("\r\n"))
		}
		var chunks [][]byte
		for len(output) > 0 {
			n := rapid.IntRange(1, len(output)).Draw(rt, "chunk")
			chunks, output = append(chunks, output[:n]), output[n:]
		}
		if got := count(t, settings, chunks...); !reflect.DeepEqual(got, want) {
			rt.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

func TestMemoryStaysBounded(t *testing.T) {
	for name, tt := range map[string]struct {
		piece, end string
		pieces     int
		want       int
	}{
		"one 100 MB line": {strings.Repeat("x", 1<<20), "--- PASS: TestA (0.00s)\n", 100, 1},
		"many summaries":  {strings.Repeat("1..1\nok 1\n", 1000), "", 200, 200_000},
		"many starts":     {strings.Repeat("TAP version 13\n", 1000), "--- PASS: TestA (0.00s)\n", 200, 1},
	} {
		t.Run(name, func(t *testing.T) {
			counter, err := testcount.New(testcount.Settings{MinTests: 1})
			if err != nil {
				t.Fatal(err)
			}
			piece, before := []byte(tt.piece), liveHeap()
			_, _ = counter.Write([]byte("=== RUN   TestA\n"))
			for range tt.pieces {
				_, _ = counter.Write(piece)
			}
			if grown := liveHeap() - before; grown > 2<<20 {
				t.Errorf("heap grew by %d bytes", grown)
			}
			_, _ = counter.Write([]byte(tt.end))
			if got := counter.Finish(); got.Tests != tt.want || got.Refusal != "" {
				t.Errorf("got %+v, want %d tests", got, tt.want)
			}
		})
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func FuzzCounter(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.output, uint(len(s.output)/2))
	}
	f.Fuzz(func(t *testing.T, output []byte, cut uint) {
		settings := testcount.Settings{MinTests: 1}
		cut %= uint(len(output) + 1)
		whole, parts := count(t, settings, output), count(t, settings, output[:cut], output[cut:])
		if !reflect.DeepEqual(whole, parts) || whole.Tests < 0 {
			t.Errorf("whole: %+v; cut at %d: %+v", whole, cut, parts)
		}
		if strings.Contains(lines.Plain(string(output)), "\x1b") {
			t.Error("an escape survived")
		}
	})
}
