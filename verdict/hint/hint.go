// Package hint attaches the next step to an error. The error's own text stays
// the cause alone, so wrapping it never buries the step.
package hint

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Hinter is an error that knows what the user can do next.
type Hinter interface {
	error
	Hint() string
}

// Cause is an error that still lacks its next step.
type Cause struct{ err error }

// Errorf starts an error, as fmt.Errorf does.
func Errorf(format string, args ...any) Cause { return Cause{fmt.Errorf(format, args...)} }

// For starts from an error that exists.
func For(err error) Cause { return Cause{err} }

// Next completes the error with what to do about it.
func (c Cause) Next(format string, args ...any) error {
	return &hinted{error: c.err, next: fmt.Sprintf(format, args...)}
}

type hinted struct {
	error
	next string
}

func (h *hinted) Hint() string  { return h.next }
func (h *hinted) Unwrap() error { return h.error }

// Steps lists the hints of err and of all that it wraps, innermost first.
func Steps(err error) []string {
	var steps []string
	if inner := errors.Unwrap(err); inner != nil {
		steps = Steps(inner)
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, inner := range joined.Unwrap() {
			steps = append(steps, Steps(inner)...)
		}
	}
	h, ok := err.(Hinter) //nolint:errorlint // this is the walk that errors.As would do
	if ok && h.Hint() != "" && !slices.Contains(steps, h.Hint()) {
		steps = append(steps, h.Hint())
	}
	return steps
}

// Text is the cause, then each step on a line of its own.
func Text(err error) string {
	return strings.Join(append([]string{err.Error()}, Steps(err)...), "\n")
}
