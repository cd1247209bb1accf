package testcount

import (
	"errors"
	"fmt"
	"strings"

	"example.com/git-twoengines/runner/junit"
)

const reportsName = "JUnit XML"

// outcome is the sum of results, by runner.
type outcome struct {
	byRunner map[string]tally
	runners  []string
	// culprit is the first runner that failed, or else did not finish.
	culprit            string
	failed, unfinished bool
	// replayer is a runner that showed an earlier result.
	replayer string
	// excused is a runner whose failure was taken for a test's own output.
	excused string
	// reported sums up the reports that any runner may have written.
	reported tally
}

// include adds a result. The runner is empty for a line that may belong to none.
func (o *outcome) include(runner string, t tally) {
	if t.replayed {
		o.replayer, t.replayed = runner, false
		if t == (tally{}) { // it says nothing of how many tests there are
			return
		}
	}
	if runner == "" {
		return
	}
	if o.byRunner == nil {
		o.byRunner = map[string]tally{}
	}
	sum, known := o.byRunner[runner]
	if !known {
		o.runners = append(o.runners, runner)
	}
	sum.add(t)
	o.byRunner[runner] = sum
	if !o.failed && (t.failed || t.unfinished && !o.unfinished) {
		o.culprit = runner
	}
	o.failed, o.unfinished = o.failed || t.failed, o.unfinished || t.unfinished
}

// replace puts other counts in place of a runner's. Its failures stand.
func (o *outcome) replace(runner string, t tally) {
	o.include(runner, t)
	o.byRunner[runner] = t
}

func (o *outcome) dropUncounted(runner string) {
	counted := o.byRunner[runner]
	o.replace(runner, tally{ran: counted.ran, skipped: counted.skipped})
}

// addReports takes in JUnit XML, and says why if it cannot be used. Reports that
// the policy names replace every count from the output, and a runner's own replace that runner's.
func (o *outcome) addReports(reports []junit.Report, named []string) (unusable string) {
	sums := map[string]tally{}
	for _, report := range reports {
		counts := tally{ran: min(report.Ran, maxCount), skipped: min(report.Skipped, maxCount)}
		if report.Failed {
			o.include(fmt.Sprintf("%s (%q)", reportsName, report.Path), tally{failed: true})
		}
		switch {
		case report.Err == nil:
			sum := sums[report.Runner]
			sum.add(counts)
			sums[report.Runner] = sum
		case errors.Is(report.Err, junit.ErrNotJUnit):
		case len(named) > 0 || report.Runner != "":
			unusable = fmt.Sprintf("the report %q cannot be read (%.200v): look in the output for a crash", report.Path, report.Err)
		}
	}
	if len(named) > 0 {
		for _, runner := range o.runners {
			o.replace(runner, tally{})
		}
		if len(sums) == 0 && unusable == "" {
			return "the run wrote no JUnit XML to " + strings.Join(named, " or ") +
				": have the test command write it there, or correct results in the policy"
		}
	}
	for _, runner := range []string{junit.Maven, junit.Gradle, junit.Bazel} {
		sum, ok := sums[runner]
		if ok {
			o.replace(runner, sum)
		}
	}
	sum, ok := sums[""]
	if ok {
		o.include(reportsName, tally{})
		o.reported = sum
	}
	return unusable
}

func (o *outcome) total() tally {
	var total tally
	for _, t := range o.byRunner {
		total.add(t)
	}
	// These reports are often of the very tests that the output showed, so they are not added.
	if total.ran == 0 {
		total.ran, total.skipped = o.reported.ran, max(total.skipped, o.reported.skipped)
	}
	total.failed, total.unfinished = o.failed, o.unfinished
	return total
}
