package testcount

func deno() format {
	result := func(r *reader, line []byte) {
		t := r.words.read(line)
		t.failed = t.failed || hasPrefix(line, "FAILED")
		r.record(t)
	}
	return format{
		name:  "deno test",
		words: words{ran: "passed|failed", skipped: "ignored", failed: "failed"},
		rules: []rule{
			{starts: "ok |FAILED ", pattern: `^\w+ \| \d+ passed[^|]*\| \d+ failed`, do: result},
			{starts: "error: No test modules found", do: nothingRan},
		},
	}
}
