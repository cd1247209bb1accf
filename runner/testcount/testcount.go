// Package testcount reads a test command's output as it streams past and says
// how many tests ran and whether the output contradicts a pass.
package testcount

import (
	"bytes"
	"fmt"
	"strings"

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
	custom   *customCount
	splitter lines.Splitter
	ledger   ledger
	rules    *index
	printed  bool
}

// New returns a Counter, or an error if the settings are unusable.
func New(settings Settings) (*Counter, error) {
	if settings.MinTests < 0 {
		return nil, fmt.Errorf("min-tests is %d: use 1 or more, or 0 to turn the count check off", settings.MinTests)
	}
	c := &Counter{minTests: settings.MinTests}
	if settings.CountRE != "" {
		var err error
		if c.custom, err = newCustomCount(settings.CountRE); err != nil {
			return nil, err
		}
	}
	c.rules = newIndex(&c.ledger)
	return c, nil
}

// Write takes the next piece of output. It never fails.
func (c *Counter) Write(chunk []byte) (int, error) {
	c.splitter.Split(chunk, c.read)
	return len(chunk), nil
}

func (c *Counter) read(line []byte) {
	c.ledger.line++
	if len(line) == 0 {
		return
	}
	c.printed = c.printed || len(bytes.TrimSpace(line)) > 0
	c.rules.read(line)
	if c.custom != nil {
		c.custom.read(line)
	}
}

// Finish ends the output and judges it.
func (c *Counter) Finish() Result {
	c.splitter.Flush(c.read)
	seen := c.ledger.outcome()
	if c.custom != nil {
		seen.ran = c.custom.tests
	}
	return Result{Tests: seen.ran, Runners: seen.runners, Refusal: c.refusal(seen)}
}

func (c *Counter) refusal(seen outcome) string {
	runners := strings.Join(seen.runners, " and ")
	switch {
	case seen.failed:
		return seen.culprit + " reported failures: fix them, and see that no pipe, ';' or '|| true' in the test command hides its exit status"
	case c.minTests == 0:
		return ""
	case !c.printed:
		return "the test command printed nothing, so nothing shows that a test ran: use a command that reports its tests, or set --min-tests 0"
	case seen.unfinished:
		return seen.culprit + " stopped before it had run all its tests: look in its output for a crash or an early exit"
	case c.custom != nil && c.custom.notNumber != "":
		return fmt.Sprintf("group 1 of --count-re matched %.40q, which is not a number: put the first parentheses around the count", c.custom.notNumber)
	case seen.ran >= c.minTests:
		return ""
	case c.custom != nil && seen.ran == 0:
		return "--count-re found no tests in the output: check the command's file list and filters, and that the expression fits its output"
	case c.custom == nil && (seen.uncounted || runners == ""):
		if c.minTests == 1 {
			return ""
		}
		return fmt.Sprintf("the output does not show that %d tests ran, as --min-tests asks: set --count-re to count them (for go test, add -v)", c.minTests)
	case seen.ran > 0:
		return fmt.Sprintf("the test count is %d, below --min-tests %d: run the whole suite, or lower the minimum if tests were removed on purpose", seen.ran, c.minTests)
	case seen.skipped > 0:
		return runners + " skipped every test: remove the skips or supply what the tests need"
	default:
		return runners + " ran no tests: check the command's file list and filters, or set --count-re if another tool ran them"
	}
}
