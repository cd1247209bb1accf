package review

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"example.com/git-twoengines/runner/engine"
)

// narrow is an engine whose window holds that many bytes. It faults one line of the diff.
func narrow(window int) *fake {
	return &fake{takes: callTime, reply: func(req engine.Request) (string, error) {
		switch {
		case len(req.Prompt) > window:
			return accept, &engine.TooLongError{Compacted: true}
		case strings.Contains(req.Prompt, "+file 02, line 4999"):
			return blocker, nil
		}
		return accept, nil
	}}
}

func TestOverflowSplitsAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const window = 90_000
		codex := narrow(window)
		got, err := Run(t.Context(), request(t, 3, codex))
		if err != nil || len(got.Findings) != 1 || got.Usage[0].Calls != len(codex.prompts) {
			t.Fatalf("got %+v, %+v, %v", got.Findings, got.Usage, err)
		}
		answered := slices.DeleteFunc(codex.prompts, func(text string) bool { return len(text) > window })
		if lines := strings.Count(strings.Join(answered, ""), "\n+file "); lines != 3*5000 {
			t.Errorf("the answered prompts hold %d lines", lines)
		}
	})
}

func TestEndlessOverflowIsNoVerdict(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		codex := narrow(0)
		_, err := Run(t.Context(), request(t, 3, codex))
		if _, tooLong := errors.AsType[*engine.TooLongError](err); !tooLong || len(codex.prompts) > 8 {
			t.Errorf("got %v after %d calls", err, len(codex.prompts))
		}
	})
}

func TestFitTakesTheSmallestWindow(t *testing.T) {
	prompts := request(t, 6).Prompts
	for _, c := range []struct{ first, second, parts int }{{0, 0, 2}, {800_000, 800_000, 1}, {800_000, 0, 2}, {0, 150_000, 6}} {
		got, err := Fit(prompts, []Reviewer{{PromptBytes: c.first}, {PromptBytes: c.second}})
		if err != nil || len(got) != c.parts {
			t.Errorf("%+v: got %d parts, %v", c, len(got), err)
		}
	}
}
