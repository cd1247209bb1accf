package testcount

func phpunit() format {
	return format{
		name:  "PHPUnit",
		words: words{total: "test|tests|Tests", skipped: "Skipped|Incomplete", failed: "Failures|Errors"},
		rules: []rule{
			// The banner alone, as from --version or --list-tests, is a run of nothing.
			{starts: "PHPUnit ", has: " by Sebastian Bergmann", do: func(r *reader, _ []byte) { r.push(r.name, tally{}) }},
			{starts: "Runtime: ", has: " PHP ", do: phpunitRunning},
			{starts: "There w", pattern: `^There w\w+ \d+ (?:failure|error)s?:$`, do: failureDetail},
			{starts: "OK (", pattern: `^OK \((\d+ tests?), \d+ assertions?\)$`, do: summary},
			{starts: "Tests: ", pattern: `^Tests: \d+, Assertions: \d+.*\.$`, do: summary},
			{starts: "No tests executed!", do: summary},
		},
	}
}

// phpunitRunning reads the line that follows the banner only when tests are to run.
func phpunitRunning(r *reader, _ []byte) {
	start := r.running()
	if start != nil {
		start.unfinished = true
	}
}
