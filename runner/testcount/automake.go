package testcount

func automake() format {
	return format{
		name:  "automake",
		words: words{ran: "PASS|XFAIL|FAIL|XPASS", skipped: "SKIP", failed: "FAIL|XPASS|ERROR"},
		rules: []rule{
			{starts: "# TOTAL: ", pattern: `^# TOTAL: \d+$`, do: looseSummary},
			{starts: "# PASS: |# SKIP: |# XFAIL: |# FAIL: |# XPASS: |# ERROR: ", do: moreIfFollows},
		},
	}
}
