package testcount

import (
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/junit"
)

// refusal says why the run is no pass, or returns "".
func (c *Counter) refusal(seen outcome, total tally, unusableReports string) string {
	minimum := c.settings.MinTests
	runners := strings.Join(seen.runners, " and ")
	switch {
	case total.failed:
		return seen.culprit + " reported failures: fix them, and see that nothing hides them from the exit status, " +
			"such as a pipe, ';', '|| true' or a setting that ignores failures"
	case seen.replayer != "" && !c.settings.Cache:
		return seen.replayer + " replayed an earlier result instead of running the tests: " +
			freshAdvice(seen.replayer) + ", or set cache = true in the policy"
	case unusableReports != "":
		return unusableReports
	case minimum == 0:
		return ""
	case !c.printed && runners == "":
		return "the test command printed nothing, so nothing shows that a test ran: " +
			"use a command that reports its tests, or set --min-tests 0"
	case total.unfinished:
		return seen.culprit + " stopped before it had run all its tests: look in its output for a crash or an early exit"
	case c.custom != nil && c.custom.notNumber != "":
		return fmt.Sprintf("group 1 of --count-re matched %.40q, which is not a number: "+
			"put the first parentheses around the count", c.custom.notNumber)
	case total.ran >= minimum:
		return ""
	case c.custom != nil && total.ran == 0:
		return "--count-re found no tests in the output: " +
			"check the command's file list and filters, and that the expression fits its output"
	case c.custom == nil && (total.uncounted || runners == ""):
		if minimum == 1 {
			return ""
		}
		return fmt.Sprintf("the output does not show that %d tests ran, as --min-tests asks: "+
			"set --count-re to count them, or name JUnit XML files as results in the policy", minimum)
	case total.ran > 0:
		return fmt.Sprintf("the test count is %d, below --min-tests %d: "+
			"run the whole suite, or lower the minimum if tests were removed on purpose", total.ran, minimum)
	case total.skipped > 0:
		return runners + " skipped every test: remove the skips or supply what the tests need"
	case total.emptyFiles > 0:
		return nodeName + " passed only files in which no test ran: check the command's filters, " +
			"and put each check in a test() from node:test"
	case slices.Equal(seen.runners, []string{makeName}):
		return "make ran no tests, or none that printed anything: give the target a recipe, and list it under .PHONY"
	default:
		return runners + " ran no tests: check the command's file list and filters, or set --count-re if another tool ran them"
	}
}

// freshAdvice is for a tool that our environment did not reach, such as one in a container.
func freshAdvice(runner string) string {
	flags := map[string]string{
		goTestName: "-count=1", gotestsumName: "-count=1", junit.Gradle: "--rerun-tasks", junit.Bazel: "--nocache_test_results",
		junit.Maven: "-Dmaven.build.cache.enabled=false", turboName: "--force", nxName: "--skip-nx-cache",
	}
	return "give it " + flags[runner]
}
