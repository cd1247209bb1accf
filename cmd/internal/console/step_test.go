package console

import (
	"strings"
	"testing"
)

func TestProgressHasNoTabs(t *testing.T) {
	var step Step
	step.Update("ok  \texample.com/a\t0.1s")
	if line := step.line(); !strings.HasSuffix(line, "ok example.com/a 0.1s") {
		t.Errorf("got %q", line)
	}
}
