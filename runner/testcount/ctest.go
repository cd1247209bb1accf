package testcount

import "bytes"

func ctest() format {
	return format{
		name: "ctest",
		rules: []rule{
			{starts: "Test project ", do: begin},
			{
				starts: "0", has: "% tests passed",
				pattern: `^\d+% tests passed(?:, \d+ tests? failed)? out of \d+$`,
				do:      ctestSummary,
			},
			{starts: "0", indented: true, ends: " (Skipped)", pattern: `^\t *\d+ - `, do: ctestSkipped},
			{starts: "The following tests FAILED:", do: broke},
			{
				starts:  "No tests were found!!!|No test configuration file found!|Total Tests: ",
				pattern: `^No |^Total Tests: \d+$`,
				do:      ctestNone,
			},
		},
	}
}

func ctestSummary(r *reader, line []byte) {
	_, failures, _ := bytes.Cut(line, []byte(", "))
	failed, _ := number(failures)
	total, _ := number(line[bytes.LastIndexByte(line, ' ')+1:])
	r.finish(tally{ran: total, failed: failed > 0})
}

// ctestSkipped reads the list after the summary, whose total includes the skips.
func ctestSkipped(r *reader, _ []byte) { skippedAmongLast(r, []byte("1")) }

func ctestNone(r *reader, line []byte) {
	if r.running() != nil || hasPrefix(line, "No ") {
		nothingRan(r, nil)
	}
}
