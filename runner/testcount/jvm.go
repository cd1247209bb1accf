package testcount

import (
	"bytes"
	"path"

	"example.com/git-twoengines/runner/junit"
)

// The reports of these three give the count. The output tells of what leaves no
// report, and stands in for reports that are out of reach, as in a container.

func maven() format {
	const levels = "[INFO] |[WARNING] |[ERROR] "
	return format{
		name:  junit.Maven,
		words: words{total: "Tests run", skipped: "Skipped", failed: "Failures|Errors"},
		rules: []rule{
			{starts: "[INFO] --- ", pattern: `^\[INFO\] --- (?:maven-)?(?:surefire|failsafe)`, do: nothingRan},
			{starts: "[INFO] No tests to run.|[INFO] Tests are skipped.", do: nothingRan},
			{
				starts: levels + "|Tests run: ", has: "Tests run: ", do: looseSummary,
				pattern: `^(?:\S+ )?(Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+)(?:, Flakes: \d+)?$`,
			},
			{starts: "[INFO] BUILD FAILURE|[ERROR] There are test failures", do: broke},
			{starts: "[INFO] Skipping plugin execution (cached): surefire", do: replayed},
		},
	}
}

func gradle() format {
	android := false
	task := func(r *reader, text []byte) {
		name, state, _ := bytes.Cut(text, []byte(" "))
		android = android || hasSuffix(name, "UnitTest")
		switch {
		case android && string(name) == "test": // there it only depends on the real tasks
		case len(state) == 0:
			r.append(r.name, tally{uncounted: true})
		case string(state) == "UP-TO-DATE", string(state) == "FROM-CACHE":
			r.append(r.name, tally{uncounted: true, replayed: true})
		default:
			nothingRan(r, nil)
		}
	}
	tolerated := func(r *reader, _ []byte) { r.append(r.name, tally{tolerated: 1}) }
	return format{
		name: junit.Gradle,
		rules: []rule{
			{starts: "> Task :", pattern: `:((?:test|test\w+UnitTest|(?:jvm|integration|functional)Test)(?: [A-Z-]+)?)$`, do: task},
			{starts: "There were failing tests. See the ", do: tolerated},
			{starts: "BUILD FAILED in ", do: broke},
		},
	}
}

// failTolerated makes a failure of each Gradle task that went on after failing tests, unless its reports show that
// they passed on a retry. The output is the same for both.
func (o *outcome) failTolerated(reports []junit.Report) {
	retriedTasks := map[string]bool{}
	for _, report := range reports {
		if report.Retried {
			retriedTasks[path.Dir(report.Path)] = true
		}
	}
	if o.byRunner[junit.Gradle].tolerated > len(retriedTasks) {
		o.include(junit.Gradle, tally{failed: true})
	}
}

func bazel() format {
	executed := func(r *reader, line []byte) {
		_, total, _ := bytes.Cut(line, []byte(" out of "))
		targets, rest := number(total)
		skipped := words{skipped: "was skipped|were skipped"}.read(bytes.ReplaceAll(rest, []byte(" and "), []byte(","))).skipped
		r.record(tally{ran: max(targets-skipped, 0), skipped: skipped, failed: bytes.Contains(rest, []byte(" fail"))})
	}
	return format{
		name: junit.Bazel,
		rules: []rule{
			{starts: "Executed ", pattern: `^Executed \d+ out of \d+ tests?: `, do: executed},
			{starts: "//|@", has: " (cached) PASSED in ", do: replayed},
			{starts: "Executed 0 out of ", pattern: `^Executed 0 out of \d+ tests?: \d+ tests? pass`, do: replayed},
			{starts: "ERROR: No test targets were found", do: nothingRan},
			{starts: "FAILED: Build did NOT complete|ERROR: Build did NOT complete", do: broke},
		},
	}
}
