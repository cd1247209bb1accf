package testcount

func rspec() format {
	return format{
		name: "RSpec",
		words: words{
			total: "example|examples", skipped: "pending",
			failed: "failure|failures|error occurred outside of examples|errors occurred outside of examples",
		},
		rules: []rule{
			{starts: "Finished in ", has: "(files took ", do: progress},
			{starts: "Failures:|An error occurred ", do: failureDetail},
			{starts: "Failed examples:", do: confirm},
			{starts: "0", has: " example", pattern: `^\d+ examples?, \d+ failures?(?:, \d+ [a-z ]+)*$`, do: summary},
		},
	}
}

func minitest() format {
	return format{
		name:  "minitest",
		words: words{total: "runs|tests", skipped: "skips", failed: "failures|errors"},
		rules: []rule{
			{starts: "Run options: |Started with run options ", has: "--seed", do: mustFinish},
			{starts: "0", indented: true, ends: ":", pattern: `^ +\d+\) (?:Failure|Error):$`, do: failureDetail},
			{
				starts: "0", ends: " skips",
				pattern: `^\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, \d+ skips$`,
				do:      summary,
			},
		},
	}
}
