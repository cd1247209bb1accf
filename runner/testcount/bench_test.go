package testcount_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/runner/testcount"
)

// BenchmarkMillionLines reports the counter's time as a multiple of grep's.
// Both read the log from cat through a pipe.
func BenchmarkMillionLines(b *testing.B) {
	const event = `{"Time":"2026-01-02T07:05:53.670313486Z","Action":"%s","Package":"example.com/demo/calc","Test":"TestCase%%[1]d"%s}` + "\n"
	logs := []struct {
		name, head, each, tail string
		tests                  int
	}{
		{"pytest-v", "===== test session starts =====\n", "src/test_calc.py::test_case[%d] PASSED                                [ 50%%]\n", "=== 1000000 passed in 9.00s ===\n", 1_000_000},
		{"pytest-v-colour", "===== test session starts =====\n", "tests/test_calc.py::test_case[%d] \x1b[32mPASSED\x1b[0m\x1b[32m                    [ 50%%]\x1b[0m\n", "=== 1000000 passed in 9.00s ===\n", 1_000_000},
		{"go-v", "", "=== RUN   TestCase%[1]d\n--- PASS: TestCase%[1]d (0.00s)\n", "PASS\nok  \texample.com/demo\t9.0s\n", 500_000},
		{"go-json", "", fmt.Sprintf(event+event+event+event, "run", "", "output", `,"Output":"=== RUN   TestCase%[1]d\n"`, "output", `,"Output":"--- PASS: TestCase%[1]d (0.00s)\n"`, "pass", `,"Elapsed":0`), "", 250_000},
		{"prefixed", "[unit] ===== test session starts =====\n", "[unit] src/test_calc.py::test_case[%d] PASSED                         [ 50%%]\n", "[unit] === 1000000 passed in 9.00s ===\n", 1_000_000},
		{"logging", "===== test session starts =====\n", "2027-01-04 16:00:00,123 [INFO] shop.cart: added item %d to the cart\n", "=== 1000000 passed in 9.00s ===\n", 1_000_000},
		{"tap", "1..1000000\n", "ok %[1]d case %[1]d\n", "", 1_000_000},
		{"node-tap", "TAP version 13\n", "# Subtest: case %[1]d\nok %[1]d - case %[1]d\n  ---\n  duration_ms: 0.210355\n  ...\n", "1..200000\n# tests 200000\n# pass 200000\n", 200_000},
	}
	for _, log := range logs {
		b.Run(log.name, func(b *testing.B) {
			dir := b.TempDir()
			file, err := os.Create(filepath.Join(dir, "log"))
			if err != nil {
				b.Fatal(err)
			}
			w := bufio.NewWriter(file)
			_, _ = fmt.Fprint(w, log.head)
			for i := range log.tests {
				_, _ = fmt.Fprintf(w, log.each, i+1)
			}
			_, _ = fmt.Fprint(w, log.tail)
			if err := errors.Join(w.Flush(), file.Close()); err != nil {
				b.Fatal(err)
			}

			var ours, greps time.Duration
			for b.Loop() {
				counter, err := testcount.New(testcount.Settings{MinTests: 1})
				if err != nil {
					b.Fatal(err)
				}
				ours += timeShell(b, dir, "cat log", counter)
				if got := counter.Finish(); got.Tests != log.tests || got.Refusal != "" {
					b.Fatalf("got %+v", got)
				}
				greps += timeShell(b, dir, "cat log | grep -c PASSED || true", io.Discard)
			}
			b.ReportMetric(float64(ours)/float64(greps), "x-grep")
		})
	}
}

func timeShell(b *testing.B, dir, script string, stdout io.Writer) time.Duration {
	b.Helper()
	cmd := proc.Shell(script, dir, time.Minute)
	cmd.Stdout, cmd.Mode = stdout, proc.Brief
	start := time.Now()
	if err := proc.Run(b.Context(), cmd); err != nil {
		b.Fatal(err)
	}
	return time.Since(start)
}
