package testcount

import "bytes"

const nodeName = "node --test"

func nodeTest(files *nodeFiles) format {
	const counts = `^(?:#|ℹ|\t<!--) ((?:suites|pass|fail|cancelled|skipped|todo) +\d+)(?: -->)?$`
	n := &nodeRun{files: files}
	return format{
		name:  nodeName,
		words: words{ran: "pass|fail", skipped: "skipped|todo", failed: "fail|cancelled"},
		rules: []rule{
			{starts: "TAP version ", do: n.tapStarted},
			{starts: "✔ ", do: n.specPassed},
			{starts: "✔ ", indented: true, do: progress},
			{starts: "▶ ", do: n.specGroup},
			{starts: "1..", indented: true, do: n.tapGroup},
			{starts: "ok ", do: n.tapPassed},
			{starts: "✖ |not ok ", do: failureDetail},
			{starts: "✖ failing tests:|Failed tests:", do: n.failuresHeading},
			{starts: "✖ ", ends: "ms)", pattern: `^✖ \S`, do: n.failureListed},
			{starts: "# tests ", pattern: `^# tests \d+$`, do: nodeTAPSummary},
			{starts: "ℹ tests ", pattern: `^ℹ tests \d+$`, do: looseSummary},
			{starts: "# suites|# pass|# fail|# cancelled|# skipped|# todo|ℹ ", pattern: counts, do: n.count},
			{starts: "ℹ duration_ms ", do: confirm},
			// The JUnit reporter ends with the same summary, in comments.
			{starts: "<testcase ", indented: true, pattern: `^\t<testcase name="([^"]+)" .* classname="test".*/>$`, do: n.passed},
			{starts: "<!-- tests ", indented: true, do: looseSummary},
			{starts: "<!-- ", indented: true, pattern: counts, do: n.count},
		},
	}
}

// nodeRun corrects node's summary. That counts a file in which no test ran as a test
// that passed, and stays at "fail 0" for a suite whose hook throws.
type nodeRun struct {
	files *nodeFiles
	// emptyFiles is how many of the passes since the latest summary were no tests.
	emptyFiles int
	// groupName, in a list, and groupEndLine, in TAP, tell a result that has tests inside it.
	groupName       string
	groupEndLine    int
	listingFailures bool
}

func (n *nodeRun) tapStarted(r *reader, _ []byte) {
	abandon(r, nil)
	begin(r, nil)
}

func (n *nodeRun) specGroup(_ *reader, line []byte) { n.groupName = string(line[len("▶ "):]) }

func (n *nodeRun) tapGroup(r *reader, _ []byte) { n.groupEndLine = r.line }

// specPassed reads "✔ name (1.5ms)".
func (n *nodeRun) specPassed(r *reader, line []byte) {
	progress(r, nil)
	name := line[len("✔ "):]
	end := bytes.LastIndex(name, []byte(" ("))
	if end > 0 && hasSuffix(name, "ms)") && string(name[:end]) != n.groupName {
		n.passed(r, name[:end])
	}
}

// tapPassed reads "ok 1 - name".
func (n *nodeRun) tapPassed(r *reader, line []byte) {
	_, rest := number(line[len("ok "):])
	if hasPrefix(rest, " - ") && r.running() != nil && n.groupEndLine != r.line-1 {
		n.passed(r, rest[len(" - "):])
	}
}

func (n *nodeRun) passed(_ *reader, name []byte) {
	if n.files.isEmpty(name) {
		n.emptyFiles++
	}
}

func (n *nodeRun) count(r *reader, text []byte) {
	t := r.words.read(text)
	if hasPrefix(text, "pass") {
		t.emptyFiles, n.emptyFiles = min(n.emptyFiles, t.ran), 0
		t.ran -= t.emptyFiles
	}
	r.extend(t)
}

func (n *nodeRun) failuresHeading(*reader, []byte) { n.listingFailures = true }

func (n *nodeRun) failureListed(r *reader, _ []byte) {
	if n.listingFailures {
		broke(r, nil)
	}
}

// nodeTAPSummary replaces the counts of the TAP stream above it, but not its failures.
func nodeTAPSummary(r *reader, _ []byte) {
	stream := r.takeBack(func(e *entry) bool { return e.runner == tapName && !e.unfinished })
	r.finish(tally{failed: stream.failed})
	r.last.certain = r.last.certain || stream.failed
}
