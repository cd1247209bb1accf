package testcount

func jest() format {
	return format{
		name:  "Jest",
		words: words{ran: "passed|failed", skipped: "skipped|todo", failed: "failed"},
		rules: []rule{
			{starts: "PASS ", do: progress},
			{starts: "PASS ", indented: true, do: progress},
			{starts: "FAIL ", do: failureDetail},
			{starts: "FAIL ", indented: true, do: failureDetail},
			{starts: "Test Suites: ", pattern: `^Test Suites: (.*\d total)$`, do: fileSummary},
			{starts: "Tests:  ", pattern: `^Tests: +(.*\d total)$`, do: testSummary},
			{starts: "Time:   ", do: confirm},
			{starts: "No tests found", pattern: `^No tests found(?:, exiting with code| related to files)`, do: nothingRan},
		},
	}
}

func vitest() format {
	return format{
		name:  "Vitest",
		words: words{ran: "passed|failed|expected fail", skipped: "skipped|todo", failed: "failed|error|errors"},
		rules: []rule{
			{starts: "RUN ", indented: true, pattern: `^ RUN +v\d+\.\d+`, do: mustFinish},
			{starts: "FAIL ", indented: true, do: failureDetail},
			{starts: "Test Files  ", indented: true, pattern: `^ Test Files  (\d.*|no tests)$`, do: fileSummary},
			{starts: "Tests  ", indented: true, pattern: `^ {6}Tests  (\d.*\)|no tests)$`, do: testSummary},
			{starts: "Type Errors  ", pattern: `^Type Errors  (.*)$`, do: more},
			{starts: "Errors  ", indented: true, pattern: `^ {5}Errors  (\d+ errors?)$`, do: more},
			{starts: "Start at  ", indented: true, do: confirm},
			{starts: "No test files found, exiting with code ", do: summary},
		},
	}
}

// fileSummary reads a count of test files. Only its failures matter: a file
// that does not load fails without any failing test.
func fileSummary(r *reader, text []byte) {
	progress(r, nil)
	r.finish(tally{failed: r.words.read(text).failed})
}

// testSummary reads the count of tests, which normally follows that of files.
func testSummary(r *reader, text []byte) {
	if r.follows() {
		more(r, text)
	} else {
		summary(r, text)
	}
}
