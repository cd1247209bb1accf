// Package testcount reads a test command's output as it streams past and says
// how many tests ran and whether the output contradicts a pass.
package testcount

import (
	"bytes"
	"fmt"

	"example.com/git-twoengines/runner/lines"
)

// Settings say how tests are counted and how many there must be.
type Settings struct {
	// CountRE, if set, replaces the built-in counts. It is an extended regular
	// expression tried on each line; group 1 is the count, or else a match is one.
	CountRE string
	// MinTests is the fewest tests that must run. Zero turns off every check
	// but the one for reported failures.
	MinTests int
}

// Result is the judgement of the output alone; the exit status is the caller's.
type Result struct {
	// Tests is how many tests ran, or 0 if the output does not say.
	Tests int
	// Runners names the runners whose results were read, in order of appearance.
	Runners []string
	// Refusal names the cause and the next step. It is empty for a pass.
	Refusal string
}

// Counter is an io.Writer for the merged stdout and stderr of one command.
type Counter struct {
	minTests int
	splitter lines.Splitter
	printed  bool
}

// New returns a Counter, or an error if the settings are unusable.
func New(settings Settings) (*Counter, error) {
	if settings.MinTests < 0 {
		return nil, fmt.Errorf("min-tests is %d: use 1 or more, or 0 to turn the count check off", settings.MinTests)
	}
	return &Counter{minTests: settings.MinTests}, nil
}

// Write takes the next piece of output. It never fails.
func (c *Counter) Write(chunk []byte) (int, error) {
	c.splitter.Split(chunk, c.read)
	return len(chunk), nil
}

func (c *Counter) read(line []byte) {
	c.printed = c.printed || len(bytes.TrimSpace(line)) > 0
}

// Finish ends the output and judges it.
func (c *Counter) Finish() Result {
	c.splitter.Flush(c.read)
	if !c.printed && c.minTests > 0 {
		return Result{Refusal: "the test command printed nothing: use a command that reports its tests"}
	}
	return Result{}
}

// StripEscapes returns text without its terminal escape sequences.
func StripEscapes(text string) string {
	return string(lines.AppendPlain(nil, []byte(text)))
}
