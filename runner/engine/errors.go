package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/record"
)

// TooLongError means that the prompt did not fit the model's context window.
// A shorter prompt may succeed.
type TooLongError struct {
	// Compacted is true if the CLI began to replace the prompt with a summary.
	// Otherwise the CLI or the provider refused the prompt.
	Compacted bool
}

func (e *TooLongError) Error() string {
	if e.Compacted {
		return "the model's context window filled up, and the CLI would have gone on with only a summary of the change"
	}
	return "the prompt does not fit the model's context window"
}

// QuotaError means that a plan's limit is reached or an account has no credit.
type QuotaError struct {
	Resets time.Time // zero if the CLI does not say
}

func (e *QuotaError) Error() string {
	if e.Resets.IsZero() {
		return "the quota is used up"
	}
	return "the quota is used up until " + e.Resets.Local().Format("Mon 2 Jan 15:04 MST")
}

// UnavailableError marks a failure that says nothing about the change, such as
// a quota, an outage or a missing program. Another engine may take over.
type UnavailableError struct {
	Engine string
	Cause  error
}

func (e *UnavailableError) Error() string { return e.Cause.Error() }
func (e *UnavailableError) Unwrap() error { return e.Cause }

func unavailable(name string, cause error) error {
	return &UnavailableError{Engine: name, Cause: cause}
}

// callState is what is known about a call, whichever engine takes it.
type callState struct {
	req     Request
	usage   record.Usage
	trouble string    // the engine's latest word on what went wrong
	session string    // of a builder
	resets  time.Time // when the quota does
	// final is set once the model has begun to judge, or has spent the user's
	// budget. Asking another engine would then be a second try at the verdict.
	final bool
}

// heard takes note of something that the model said.
func (s *callState) heard(text string) {
	s.final = s.final || strings.Contains(text, string(record.Accept)) ||
		strings.Contains(strings.ToUpper(text), string(record.ChangesRequired))
}

// classify gives a call's error the type that tells the caller what may help.
func (s *callState) classify(ctx context.Context, err error) error {
	_, tooLong := errors.AsType[*TooLongError](err)
	if err == nil || tooLong || s.final || errors.Is(err, errProse) || ctx.Err() != nil {
		return err
	}
	// No CLI has a code for all of these, and each passes on its provider's words.
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool {
			return strings.Contains(strings.ToLower(s.trouble), phrase)
		})
	}
	_, timedOut := errors.AsType[*proc.TimeoutError](err)
	switch {
	case timedOut: // its last words are then a log, not a reason
	case says("prompt is too long", "input is too long", "ran out of room", "input_too_large", "prompt budget",
		"context length", "context_length", "context size", "context limit", "exceeds the context", "token count"):
		return fmt.Errorf("%w (%w)", err, &TooLongError{})
	case !s.resets.IsZero() || says("quota", "usage limit", "credit balance"):
		err = fmt.Errorf("%w (%w)", err, &QuotaError{Resets: s.resets})
	}
	return unavailable(s.usage.Engine, err)
}
