package testcount

import "bytes"

func gotestsum() format {
	g := new(gotestsumRun)
	return format{
		name:  "gotestsum",
		words: words{total: "test|tests", skipped: "skipped", failed: "failure|failures|error|errors"},
		rules: []rule{
			{starts: "PASS ", ends: "s)", do: g.passed},
			{starts: "=== FAIL: ", has: " (re-run ", pattern: ` \(re-run (\d+)\)`, do: g.rerunFailed},
			{starts: "DONE ", pattern: `^DONE ((?:\d+ runs, )?\d+ tests?(?:, \d+ \w+)*) in [\d.hm]+s$`, do: g.done},
		},
	}
}

// gotestsumRun corrects the DONE line, which counts subtests and, with
// --rerun-fails, every attempt, even a failure that later passed.
type gotestsumRun struct {
	topLevel        int
	lastFailedRerun int
}

// passed reads "PASS pkg.TestName (0.00s)" of the testname format.
func (g *gotestsumRun) passed(_ *reader, line []byte) {
	for _, kind := range []string{".Test", ".Example", ".Fuzz"} {
		if _, name, found := bytes.Cut(line, []byte(kind)); found {
			if !isSubtest(name) {
				g.topLevel = min(g.topLevel+1, maxCount)
			}
			return
		}
	}
}

func (g *gotestsumRun) rerunFailed(_ *reader, rerun []byte) {
	n, _ := number(rerun)
	g.lastFailedRerun = max(g.lastFailedRerun, n)
}

func (g *gotestsumRun) done(r *reader, counts []byte) {
	t := r.words.read(counts)
	// The standard formats pass go's own lines through.
	shown := r.takeBack(func(e *entry) bool { return e.runner == goTestName })
	if runs, rest := number(counts); hasPrefix(rest, " runs") && r.last != nil {
		r.last.failed = false
		t = tally{failed: g.lastFailedRerun >= runs-1 || bytes.Contains(counts, []byte(" error"))}
	} else if topLevel := max(g.topLevel, shown.ran); topLevel > 0 {
		t.ran = min(t.ran, topLevel)
	}
	t.failed = t.failed || shown.failed
	r.record(t)
	*g = gotestsumRun{}
}
