package testcount

func mocha() format {
	return format{
		name:  "mocha",
		words: words{ran: "passing|passes|failing|failures", skipped: "pending", failed: "failing|failures"},
		rules: []rule{
			{starts: "✔ |✓ |√ |․|.", indented: true, do: progress},
			{starts: "0", indented: true, has: ") ", pattern: `^ +\d+\) `, do: mochaFailure},
			{starts: "0", indented: true, has: " passing (", pattern: `^  (\d+ passing) \(\d+\w+\)$`, do: summary},
			{starts: "0", indented: true, ends: "ing", pattern: `^  (\d+ (?:pending|failing))$`, do: more},
			{starts: `"passes": `, indented: true, pattern: `^    "passes": \d+,$`, do: summary},
			{starts: `"pending": |"failures": `, indented: true, do: mochaJSONField},
			{starts: "Error: No test files found", do: nothingRan},
			{starts: "Exception during run: ", indented: true, do: broke},
		},
	}
}

// mochaFailure reads a numbered failure, which comes before or after the summary.
func mochaFailure(r *reader, _ []byte) {
	failureDetail(r, nil)
	confirm(r, nil)
}

func mochaJSONField(r *reader, line []byte) {
	if r.follows() {
		more(r, line)
		confirm(r, nil)
	}
}
