package summary

import (
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

func runs(records []record.Record) string {
	failedTests, passedTests := outcomes(records, record.KindTest)
	failedChecks, passedChecks := outcomes(records, record.KindCheck)
	tests := slices.Concat(failedTests, passedTests)
	var sentences []string
	say := func(when bool, text string) {
		if when {
			sentences = append(sentences, text)
		}
	}
	say(isLate(slices.Concat(tests, failedChecks, passedChecks)), lateMark)
	say(len(failedTests) > 0, "Tests failed"+inSuites(failedTests)+".")
	say(len(failedChecks) > 0, "Checks failed: "+list(names(failedChecks))+".")
	say(len(passedTests) > 0, passed(passedTests))
	say(len(passedChecks) > 0, display.Count(len(passedChecks), "check")+" passed.")
	if len(tests) == 1 && tests[0].Run.Command != "" {
		sentences = append(sentences, sentence("Command", tests[0].Run.Command))
	}
	return strings.Join(sentences, " ")
}

// outcomes gives one run for each suite or check. A failure that stands outweighs a pass.
func outcomes(records []record.Record, kind record.Kind) (failed, passed []record.Record) {
	name := func(r record.Record) string { return r.Run.Name }
	failed = newest(records, kind, record.Fail, name)
	failing := names(failed)
	passed = slices.DeleteFunc(newest(records, kind, record.Pass, name), func(r record.Record) bool {
		return slices.Contains(failing, name(r))
	})
	return failed, passed
}

func passed(tests []record.Record) string {
	count, counted, flaky := 0, true, false
	for _, r := range tests {
		count += r.Run.Tests
		counted = counted && r.Run.Tests > 0
		flaky = flaky || r.Run.Flaky
	}
	text := "Tests passed"
	if counted {
		text = display.Count(count, "test") + " passed"
	}
	if flaky {
		text += " on a retry (flaky)"
	}
	return text + inSuites(tests) + "."
}

func inSuites(tests []record.Record) string {
	suites := slices.DeleteFunc(names(tests), func(name string) bool { return name == "" })
	if len(suites) == 0 {
		return ""
	}
	if len(suites) < len(tests) {
		suites = append(suites, "the main suite")
	}
	return " in " + list(suites)
}

func names(runs []record.Record) []string {
	names := make([]string, len(runs))
	for i, r := range runs {
		names[i] = r.Run.Name
	}
	return names
}
