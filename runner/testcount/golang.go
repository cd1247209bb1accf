package testcount

import (
	"bytes"
	"hash/maphash"
	"slices"
)

const goTestName = "go test"

func goTest() format {
	g := &goPackage{seed: maphash.MakeSeed()}
	return format{
		name: goTestName,
		rules: []rule{
			{starts: "=== ", do: g.testStarted},
			{ends: "s)", afterAnyText: true, do: g.testEnded},
			{starts: "PASS|FAIL", fits: func(line []byte) bool { return len(line) == len("PASS") }, do: g.binaryEnded},
			{starts: "ok  \t", do: g.packagePassed},
			{starts: "FAIL\t", pattern: `^FAIL\t\S+(?:\t| \[)`, do: broke},
			{starts: "?   \t", ends: "[no test files]", do: nothingRan},
			{ends: "% of statements", has: "\t\tcoverage: ", do: nothingRan},
			{starts: "go: warning: |no packages to test", pattern: `matched no packages$|^no packages`, do: nothingRan},
		},
	}
}

// goPackage follows the top-level tests of one package. What is printed between
// a test's start and its pass is the test's own output.
type goPackage struct {
	results *entry
	running []goRunningTest
	seed    maphash.Seed
}

type goRunningTest struct {
	nameHash uint64
	line     int
	// alone means that the test is not parallel, so no other can end before it.
	alone bool
	// before holds the package's results when the test started.
	before tally
}

func (g *goPackage) entry(r *reader) *entry {
	if g.results == nil || g.results.gone {
		g.results = r.append(r.name, tally{})
	}
	return g.results
}

// stop forgets a running test and returns it.
func (g *goPackage) stop(nameHash uint64) (goRunningTest, bool) {
	for i, test := range g.running {
		if test.nameHash == nameHash {
			g.running = slices.Delete(g.running, i, i+1)
			return test, true
		}
	}
	return goRunningTest{}, false
}

func (g *goPackage) testStarted(r *reader, line []byte) {
	const nameAt = len("=== PAUSE ")
	paused := hasPrefix(line, "=== PAUSE ")
	if !paused && !hasPrefix(line, "=== RUN   ") && !hasPrefix(line, "=== CONT  ") || isSubtest(line[nameAt:]) {
		return
	}
	before := g.entry(r).tally
	nameHash := maphash.Bytes(g.seed, line[nameAt:])
	g.stop(nameHash)
	if len(g.running) == maxNesting {
		g.running = slices.Delete(g.running, 0, 1)
	}
	if !paused {
		g.running = append(g.running, goRunningTest{nameHash, r.line, hasPrefix(line, "=== RUN"), before})
	}
}

// testEnded reads "--- PASS: Name (0.00s)", which follows on the same line
// whatever the test printed last without a newline.
func (g *goPackage) testEnded(r *reader, line []byte) {
	const nameAt = len("--- PASS: ")
	at := 0
	if !hasPrefix(line, "--- ") {
		if len(g.running) == 0 {
			return
		}
		at = bytes.LastIndex(line, []byte("--- "))
		if at > 0 && len(bytes.TrimSpace(line[:at])) == 0 {
			return // a subtest, or another run's output in a test's log
		}
	}
	end := bytes.LastIndexByte(line, ' ')
	if at < 0 || end <= at+nameAt || isSubtest(line[at+nameAt:end]) {
		return
	}
	var result tally
	switch string(line[at : at+nameAt]) {
	case "--- PASS: ":
		result.ran = 1
	case "--- SKIP: ":
		result.skipped = 1
	case "--- FAIL: ":
		result.ran, result.failed = 1, true
	default:
		return
	}
	test, started := g.stop(maphash.Bytes(g.seed, line[at+nameAt:end]))
	if started && !result.failed {
		r.rewind(test.line)
		if test.alone && g.results != nil {
			g.results.tally = test.before
		}
	}
	if started || at == 0 && (result.failed || len(g.running) == 0) {
		g.entry(r).add(result)
	}
}

// binaryEnded reads the test binary's own verdict, a bare PASS or FAIL. It
// outranks the package line, which says ok if TestMain drops the exit status.
func (g *goPackage) binaryEnded(r *reader, line []byte) {
	if g.results == nil || !g.results.failed {
		return
	}
	g.results.failed = false
	if string(line) == "FAIL" {
		r.record(tally{failed: true})
	}
	if len(g.running) == 0 {
		g.results = nil
	}
}

func (g *goPackage) packagePassed(r *reader, line []byte) {
	if len(g.running) > 0 {
		return
	}
	if r.follows() {
		confirm(r, nil)
	}
	if g.results == nil || g.results.gone {
		r.append(r.name, tally{uncounted: !hasSuffix(line, "[no tests to run]")})
	}
	if isCached(line) {
		replayed(r, nil)
	}
	g.results = nil
}

func isCached(line []byte) bool {
	return bytes.Contains(line, []byte("\t(cached)")) && !hasSuffix(line, "[no tests to run]")
}

func isSubtest(name []byte) bool { return bytes.IndexByte(name, '/') >= 0 }

// goTestJSON reads events by their bytes: go writes the keys in a fixed order,
// and a quote inside a test's output is always escaped.
func goTestJSON() format {
	var g goPackage
	event := func(r *reader, line []byte) {
		_, action, _ := bytes.Cut(line, []byte(`Action":"`))
		switch {
		case hasPrefix(action, `pass","Package":`):
			g.entry(r).add(tally{ran: topLevelTests(action)})
		case hasPrefix(action, `skip","Package":`):
			g.entry(r).add(tally{skipped: topLevelTests(action)})
		case hasPrefix(action, `output"`) && bytes.Contains(action, []byte(`\t(cached)`)) &&
			!bytes.Contains(action, []byte(`"Test":`)):
			replayed(r, nil)
		case hasPrefix(action, `fail","Package":`), hasPrefix(action, `build-fail"`):
			g.entry(r).add(tally{ran: topLevelTests(action), failed: true})
			g.results.certain = true
		}
	}
	return format{name: goTestName, rules: []rule{{starts: `{"Time":"|{"Action":"|{"ImportPath":"`, do: event}}}
}

// topLevelTests is 1 for an event about a test, and 0 for a subtest or a package.
func topLevelTests(event []byte) int {
	_, name, found := bytes.Cut(event, []byte(`Test":"`))
	if found && !isSubtest(name) {
		return 1
	}
	return 0
}
