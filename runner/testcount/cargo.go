package testcount

func cargo() format {
	// Any script may print "running 3 tests"; only cargo's must end in a summary.
	start := begin
	announced := func(*reader, []byte) { start = mustFinish }
	return format{
		name:  "cargo",
		words: words{ran: "passed|failed|measured", skipped: "ignored", failed: "failed"},
		rules: []rule{
			{starts: "Running ", indented: true, pattern: `[/\\]deps[/\\]\S+-[0-9a-f]{16}`, do: announced},
			{starts: "running ", pattern: `^running \d+ tests?$`, do: func(r *reader, _ []byte) { start(r, nil) }},
			{starts: "failures:", do: failureDetail},
			{starts: "test result: ", pattern: `^test result: (?:ok|FAILED)\. (\d+ passed; .*)`, do: summary},
			{starts: "Executable ", indented: true, pattern: `[/\\]deps[/\\]`, do: nothingRan},
			{starts: "0", ends: "benchmarks", pattern: `^\d+ tests?, \d+ benchmarks$`, do: nothingRan},
			{
				starts: "process didn't exit successfully: ", indented: true, has: "deps",
				do: func(r *reader, _ []byte) { abandon(r, nil); broke(r, nil) },
			},
			{starts: "error: test failed, to rerun|error: doctest failed, to rerun|error: could not compile `", do: broke},
		},
	}
}

func nextest() format {
	return format{
		name:  "nextest",
		words: words{ran: "passed|failed|exec failed|timed out", skipped: "skipped", failed: "failed|exec failed|timed out"},
		rules: []rule{
			{starts: "Starting ", indented: true, pattern: `^ +Starting \d+ tests? across \d+ binar`, do: mustFinish},
			{starts: "Summary [", indented: true, pattern: `\] [\d/]+ tests? run: (.*)`, do: summary},
			{starts: "error: test run failed", do: broke},
		},
	}
}
