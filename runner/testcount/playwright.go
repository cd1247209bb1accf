package testcount

// playwright gives each count a line, with the names of tests in between.
func playwright() format {
	counts := func(r *reader, text []byte) {
		switch {
		case r.running() != nil:
			summary(r, text)
		case r.last != nil:
			r.last.add(r.words.read(text))
		}
	}
	return format{
		name:  "Playwright",
		words: words{ran: "passed|failed|flaky", skipped: "skipped", failed: "failed|interrupted|error|errors"},
		rules: []rule{
			{starts: "Running ", has: " worker", pattern: `^Running \d+ tests? using \d+ workers?`, do: mustFinish},
			{
				starts: "0", indented: true,
				do:      counts,
				pattern: `^  (\d+ (?:passed|failed|flaky|skipped|interrupted|errors?))(?: \(.*\)| \w+ not a part of any test.*)?$`,
			},
			{starts: "Error: No tests found", do: nothingRan},
			{starts: "Total: ", pattern: `^Total: \d+ tests? in \d+ files?$`, do: nothingRan},
		},
	}
}
