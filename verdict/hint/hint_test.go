package hint_test

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"example.com/git-twoengines/verdict/hint"
)

func TestStepsSurviveWrappingAndJoining(t *testing.T) {
	inner := hint.Errorf("read: %w", fs.ErrNotExist).Next("Create %s", "it")
	outer := hint.For(fmt.Errorf("load: %w", inner)).Next("Then run it again")
	err := errors.Join(outer, hint.Errorf("no remote").Next("Add one"))

	const want = "load: read: file does not exist\nno remote\nCreate it\nThen run it again\nAdd one"
	if got := hint.Text(err); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		t.Error("the cause is no longer wrapped")
	}
}
