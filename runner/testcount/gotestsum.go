package testcount

import (
	"bytes"
	"slices"
)

const gotestsumName = "gotestsum"

func gotestsum() format {
	g := new(gotestsumRun)
	return format{
		name:  gotestsumName,
		words: words{total: "test|tests", skipped: "skipped", failed: "failure|failures|error|errors"},
		rules: []rule{
			{starts: "PASS |FAIL ", ends: "s)", do: g.namedTest},
			{starts: "--- PASS: |--- FAIL: ", do: g.verboseTest},
			{starts: "FAIL\t|ok  \t", pattern: `^(?:FAIL|ok  )\t[\w.-]`, do: g.packageEnded},
			{starts: "✓  |PASS ", ends: " (cached)", do: replayed},
			{starts: "DONE ", pattern: `^DONE ((?:\d+ runs, )?\d+ tests?(?:, \d+ \w+)*) in [\d.hm]+s$`, do: g.done},
		},
	}
}

// gotestsumRun corrects the DONE line, which counts subtests and, with
// --rerun-fails, every attempt, even a failure that later passed.
type gotestsumRun struct {
	// These count top-level tests, in the formats that list them.
	named, verbosePassed, verboseFailed int
	// failures is the running total on the latest DONE line.
	failures int
	// failedPackages holds those that go's own lines show as failed and not since passed.
	failedPackages []string
}

// namedTest reads "PASS pkg.TestName (0.00s)".
func (g *gotestsumRun) namedTest(_ *reader, line []byte) {
	for _, kind := range []string{".Test", ".Example", ".Fuzz"} {
		_, name, found := bytes.Cut(line, []byte(kind))
		if found {
			if !isSubtest(name) {
				g.named++
			}
			return
		}
	}
}

// verboseTest counts for itself, because gotestsum interleaves the packages.
func (g *gotestsumRun) verboseTest(_ *reader, line []byte) {
	switch {
	case isSubtest(line):
	case hasPrefix(line, "--- PASS"):
		g.verbosePassed++
	default:
		g.verboseFailed++
	}
}

func (g *gotestsumRun) packageEnded(_ *reader, line []byte) {
	name := string(bytes.Fields(line)[1])
	at := slices.Index(g.failedPackages, name)
	if at >= 0 && hasPrefix(line, "ok") {
		g.failedPackages = slices.Delete(g.failedPackages, at, at+1)
	} else if hasPrefix(line, "FAIL") && len(g.failedPackages) < maxNesting && (at < 0 || g.failures == 0) {
		g.failedPackages = append(g.failedPackages, name)
	}
}

func (g *gotestsumRun) done(r *reader, counts []byte) {
	t := r.words.read(counts)
	failures := words{total: "failure|failures"}.read(counts).ran
	// Some formats pass go's own lines through.
	shown := r.takeBack(func(e *entry) bool { return e.runner == goTestName && !e.certain })
	switch {
	case bytes.Contains(counts, []byte(" runs, ")) && r.last != nil:
		r.last.failed = false
		t = tally{failed: failures != g.failures || len(g.failedPackages) > 0 || bytes.Contains(counts, []byte(" error"))}
	case g.named > 0:
		t.ran = min(t.ran, g.named)
	case g.verbosePassed > 0:
		t.ran = min(t.ran, g.verbosePassed+g.verboseFailed)
	}
	t.failed, t.replayed = t.failed || shown.failed, shown.replayed
	r.record(t)
	*g = gotestsumRun{failures: failures, failedPackages: g.failedPackages}
}
