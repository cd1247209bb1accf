// Package testcount reads a test command's output as it streams past, and the
// reports that it wrote, and says how many tests ran and whether they contradict a pass.
package testcount

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"example.com/git-twoengines/runner/junit"
	"example.com/git-twoengines/runner/lines"
)

// Settings say how tests are counted and how many there must be.
type Settings struct {
	// CountRE, if set, replaces the built-in counts. It is an extended regular
	// expression tried on each line; group 1 is the count, or else a match is one.
	CountRE string
	// MinTests is the fewest tests that must run. Zero turns off every check
	// but those for reported failures, replayed results and missing Results.
	MinTests int
	// Results names the JUnit XML files that hold the count. The run must write one.
	Results []string
	// Owns, if set, limits the reports that are read when Results names none.
	Owns func(path string) bool
	// Cache accepts results that a tool replays from an earlier run.
	Cache bool
}

// Validate returns an error if the settings are unusable.
func (s Settings) Validate() error {
	_, err := New(s)
	return err
}

// Result is the judgement of the output and reports alone; the exit status is the caller's.
type Result struct {
	// Tests is how many tests ran, failing ones included, or 0 if nothing says.
	Tests int
	// Failed means that a runner reported failures.
	Failed bool
	// Runners names the runners whose results were read, in order of appearance.
	Runners []string
	// Refusal names the cause and the next step. It is empty for a pass.
	Refusal string
}

// Counter is an io.Writer for the merged stdout and stderr of one command.
type Counter struct {
	settings Settings
	custom   *customCount
	splitter lines.Splitter
	output   *stream
	// These three are set by Start.
	command  string
	checkout fs.FS
	reports  *junit.Watch
	// soleRunner is the runner that the command consists of, if it shows every test that it runs.
	soleRunner                  string
	printed, printedBesidesMake bool
}

// New returns a Counter, or an error if the settings are unusable.
func New(settings Settings) (*Counter, error) {
	if settings.MinTests < 0 {
		return nil, fmt.Errorf("min-tests is %d: use 1 or more, or 0 to turn the count check off", settings.MinTests)
	}
	c := &Counter{settings: settings, output: newStream(new(shared))}
	if settings.CountRE != "" {
		var err error
		if c.custom, err = newCustomCount(settings.CountRE); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// Start is told of the command just before it runs in dir, in the environment
// from package testenv. Without Start, only the output is judged.
func (c *Counter) Start(command, dir string) {
	c.command, c.checkout = command, os.DirFS(dir)
	files := &c.output.shared.nodeFiles
	files.checkout = c.checkout
	c.reports = &junit.Watch{Dir: dir, Patterns: c.settings.Results, Owns: c.settings.Owns, IsEmptyFile: files.isEmpty}
	c.reports.Start(!c.settings.Cache)
	if strings.ContainsAny(command, ";&|>\n") || strings.Contains(command, "v=false") {
		return
	}
	for _, runner := range []string{goTestName, dotnetName} {
		if strings.HasPrefix(command+" ", runner+" ") {
			c.soleRunner = runner
		}
	}
}

// Write takes the next piece of output. It never fails.
func (c *Counter) Write(chunk []byte) (int, error) {
	c.splitter.Split(chunk, c.read)
	return len(chunk), nil
}

func (c *Counter) read(line []byte) {
	c.output.read(line, 0)
	if len(line) == 0 {
		return
	}
	if !c.printedBesidesMake && len(bytes.TrimSpace(line)) > 0 {
		c.printed, c.printedBesidesMake = true, !isFromMake(line)
	}
	if c.custom != nil {
		c.custom.read(line)
	}
}

// Finish ends the output and judges the run.
func (c *Counter) Finish() Result {
	c.splitter.Flush(c.read)
	var seen outcome
	c.output.ledger.addTo(&seen)
	if seen.excused != "" && !seen.failed && c.checkout != nil && mixesRuns(c.command, c.checkout) {
		seen.include(seen.excused, tally{failed: true})
	}
	if c.printed && !c.printedBesidesMake {
		seen.include(makeName, tally{})
	}
	// A runner that lists its tests ran none where it lists none, as when TestMain returns early.
	if c.soleRunner != "" {
		seen.dropUncounted(c.soleRunner)
	}
	if seen.byRunner[goTestName].skipped > 0 {
		seen.dropUncounted(goTestName)
	}
	var reports []junit.Report
	var named []string
	if c.reports != nil {
		reports, named = c.reports.Reports(c.settings.Cache && seen.replayer != ""), c.settings.Results
	}
	seen.failTolerated(reports)
	unusable := seen.addReports(reports, named)
	total := seen.total()
	if c.custom != nil {
		total.ran = c.custom.tests
	}
	return Result{Tests: total.ran, Failed: total.failed, Runners: seen.runners, Refusal: c.refusal(seen, total, unusable)}
}
