package testcount

func googletest() format {
	return format{
		name:  "googletest",
		words: words{total: "test|tests"},
		rules: []rule{
			{starts: "[==========] Running ", do: mustFinish},
			{starts: "[==========] ", pattern: `^\S+ (\d+ tests?) from \d+ test \w+ ran\.`, do: summary},
			{starts: "[  PASSED  ] ", do: confirm},
			{starts: "[  SKIPPED ] ", pattern: `\] (\d+) tests?[.,]`, do: skippedAmongLast},
			{starts: "[  FAILED  ] ", do: broke},
		},
	}
}
