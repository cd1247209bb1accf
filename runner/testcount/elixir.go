package testcount

import "bytes"

func mix() format {
	const kinds = "test|tests|doctest|doctests|property|properties|feature|features"
	// Other runners have summaries like these, but only mix puts them right after the time taken.
	lastLine := 0
	finished := func(r *reader, _ []byte) { lastLine = r.line + 2 }
	ifFinished := func(do func(*reader, []byte)) func(*reader, []byte) {
		return func(r *reader, text []byte) {
			if r.line <= lastLine {
				do(r, text)
			}
		}
	}
	return format{
		name:  "mix test",
		words: words{ran: kinds, skipped: "skipped|excluded", failed: "failure|failures|invalid"},
		rules: []rule{
			{starts: "Finished in ", has: " seconds", do: finished},
			{starts: "0", has: " failure", pattern: `^(?:\d+ (?:` + kinds + `), )*\d+ failures?\b`, do: ifFinished(mixSummary)},
			{starts: "Result: ", pattern: `^Result: (\d+(?:/\d+)? passed.*|0 tests.*)`, do: ifFinished(mixResult)},
			{starts: "There are no tests to run", do: nothingRan},
			{starts: "== Compilation error in file ", do: broke},
		},
	}
}

// mixSummary reads "1 doctest, 2 tests, 0 failures, 1 skipped", in place of bats.
func mixSummary(r *reader, text []byte) {
	r.rewind(r.line - 1)
	t := r.words.read(text)
	t.ran = max(t.ran-t.skipped, 0)
	r.record(t)
}

// mixResult reads "2 passed" or "2/3 passed, 1 skipped", as from Elixir 1.20.
func mixResult(r *reader, text []byte) {
	t := r.words.read(text)
	passed, rest := number(text)
	t.ran = passed
	total, ok := bytes.CutPrefix(rest, []byte("/"))
	if ok {
		t.ran, _ = number(total)
		t.failed = t.failed || t.ran > passed
	}
	r.record(t)
}
