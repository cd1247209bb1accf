package testcount

func bun() format {
	return format{
		name:  "bun test",
		words: words{ran: "pass|fail", skipped: "skip|todo", failed: "fail|error|errors"},
		rules: []rule{
			{starts: "bun test v", do: mustFinish},
			{starts: "(fail) ", do: failureDetail},
			{starts: "0", indented: true, ends: " pass", pattern: `^ +\d+ pass$`, do: summary},
			{starts: "0", indented: true, do: moreIfFollows},
			{starts: "The following filters did not match|No tests found!|error: regex \"", do: func(r *reader, _ []byte) {
				if r.running() != nil {
					summary(r, nil)
				}
			}},
		},
	}
}
