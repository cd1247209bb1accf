package testcount

const dotnetName = "dotnet test"

func dotnet() format {
	const (
		verdicts = "Passed! |Failed! |Skipped! "
		line     = `! +- (Failed: +\d+, Passed: +\d+, Skipped: +\d+), Total: `
	)
	announced := false
	total := func(r *reader, _ []byte) {
		if announced {
			looseSummary(r, nil)
		}
		announced = false
	}
	return format{
		name:  dotnetName,
		words: words{ran: "Passed|Failed|succeeded|failed", skipped: "Skipped|skipped", failed: "Failed|failed"},
		rules: []rule{
			{starts: verdicts, pattern: line, do: looseSummary},
			{starts: verdicts, indented: true, pattern: line, do: looseSummary},
			{starts: "Test summary: total: ", pattern: `^Test summary: (total: .*), duration: `, do: looseSummary},
			{starts: "Test run summary: ", do: func(*reader, []byte) { announced = true }},
			// These two are followed by a line for each count.
			{starts: "Total tests: ", pattern: `^Total tests: \d+$`, do: looseSummary},
			{starts: "total: ", indented: true, do: total},
			{starts: "Passed: |Failed: |Skipped: |failed: |succeeded: |skipped: ", indented: true, do: moreIfFollows},
			// Under MSBuild, the newer test platform gives no count. It fails by itself if no test ran.
			{
				starts: "Tests succeeded: '", indented: true,
				do: func(r *reader, _ []byte) { r.append("MSBuild", tally{uncounted: true}) },
			},
			{starts: "No test matches the given testcase filter |No test is available in ", do: nothingRan},
			{starts: "Test Run Failed.|Test Run Aborted|Test run summary: Failed!|The active test run was aborted", do: broke},
		},
	}
}
