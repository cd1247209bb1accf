package setup

import (
	"testing"
	"testing/fstest"
)

func TestDetectTests(t *testing.T) {
	for file, want := range map[string]string{
		"go.mod": "go test ./...", "test_sum.py": "pytest", "tests/test_sum.py": "pytest", "package.json": "", "sum.py": "",
	} {
		if got := detectTests(fstest.MapFS{file: {}}); got != want {
			t.Errorf("with %s: got %q, want %q", file, got, want)
		}
	}
}
