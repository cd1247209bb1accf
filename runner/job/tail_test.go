package job

import (
	"strings"
	"testing"
)

func TestTailShowsWhatFailed(t *testing.T) {
	passing := strings.Repeat("=== RUN   TestP\n    p_test.go:1: noise\n--- PASS: TestP (0.00s)\n", 500)
	for name, tt := range map[string]struct{ output, want string }{
		"other output": {strings.Repeat("a\n", 50) + "\x1b[31mb\x1b[0m\r\n\n", strings.Repeat("a\n", 29) + "b"},
		"a failure before many passes": {
			"=== RUN   TestA\n=== RUN   TestA/x\n    a_test.go:3: wrong\n=== RUN   TestA/y\n    a_test.go:3: right\n" +
				"--- FAIL: TestA (0.00s)\n    --- FAIL: TestA/x (0.00s)\n    --- PASS: TestA/y (0.00s)\n" + passing + "FAIL\nFAIL\ta\t0.1s\n",
			"--- FAIL: TestA (0.00s)\n    --- FAIL: TestA/x (0.00s)\n    a_test.go:3: wrong\nFAIL\nFAIL\ta\t0.1s",
		},
		"a crash":   {passing + "=== RUN   TestA\npanic: no\nFAIL\ta\t0.1s\n", "panic: no\nFAIL\ta\t0.1s"},
		"cut short": {passing + "=== RUN   TestA\nwaiting", "waiting"},
	} {
		tail := newTail()
		tail.write([]byte(tt.output))
		if got := tail.finish(); got != tt.want {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}
