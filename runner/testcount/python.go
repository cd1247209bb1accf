package testcount

import "bytes"

// progressMarks are the characters that pytest and unittest print for each test.
const progressMarks = ".|s|x|X|F|E|R|u"

func pytest() format {
	const (
		count = `(?:\d+ [a-z]+(?: [a-z]+)?|no tests ran|no tests collected|\d+/\d+ tests collected)(?: \(\d+ deselected\))?`
		first = `(?:\d+ (?:failed|passed|skipped|deselected|xfailed|xpassed|warnings?|errors?` +
			`|subtests \w+|tests? collected)|no tests \w+|\d+/\d+ tests collected)(?: \(\d+ deselected\))?`
		counts = `(` + first + `(?:, ` + count + `)*) in [\d.]+(?:s| seconds)(?: \([^()]+\))?`
	)
	return format{
		name:  "pytest",
		words: words{ran: "passed|failed|xfailed|xpassed", skipped: "skipped", failed: "failed|error|errors|subtests failed"},
		rules: []rule{
			{ends: "==", has: "= test session starts =", do: mustFinish},
			{starts: "==|= ", ends: "=", pattern: `^=+ ` + counts + ` =+$`, do: summary},
			{starts: "====", has: "= short test summary info =", do: failureDetail},
			{starts: "====", pattern: `^=+ (?:FAILURES|ERRORS) =+$`, do: pytestFailures},
			{
				starts: "INTERNALERROR> |ImportError while loading conftest |ERROR: file or directory not found: |ERROR: not found: ",
				do:     broke,
			},
			{starts: "ERROR: usage: ", has: "[file_or_dir", do: broke},
			{starts: "!", pattern: `^!+ (?:KeyboardInterrupt|_pytest.outcomes.Exit)`, do: pytestStopped},
			// pytest-pretty puts each count on a line of its own.
			{starts: "Results (", pattern: `^Results \([\d.]+s\):$`, do: prettyResults},
			{starts: "0", indented: true, do: moreIfFollows},
			// With -q there is no header, and the summary has no rule around it.
			{starts: "0|no tests ", has: " in ", pattern: `^` + counts + `$`, do: looseSummary},
			{starts: progressMarks, fits: isPytestProgress, do: pytestProgress},
		},
	}
}

func prettyResults(r *reader, _ []byte) {
	if r.running() != nil {
		summary(r, nil)
	} else {
		looseSummary(r, nil)
	}
}

// pytestFailures reads the heading of the tracebacks. With -qq no summary follows.
func pytestFailures(r *reader, _ []byte) {
	failureDetail(r, nil)
	broke(r, nil)
}

// pytestStopped reads an interruption, whose summary shows only what passed before it.
func pytestStopped(r *reader, _ []byte) {
	start := r.running()
	if start != nil {
		r.rewind(start.line - 1)
	}
	r.append(r.name, tally{unfinished: true})
}

func pytestProgress(r *reader, line []byte) {
	marks, rest := cutMarks(line)
	if len(rest) > 0 {
		// The percentage shows that output is captured: no test printed the summary before.
		confirm(r, nil)
	}
	progress(r, nil)
	if bytes.ContainsAny(marks, "FE") {
		failureDetail(r, nil)
	}
}

// isPytestProgress tells a line of marks, with or without a percentage.
func isPytestProgress(line []byte) bool {
	_, rest := cutMarks(line)
	return len(rest) == 0 || rest[0] == ' ' && hasSuffix(rest, "%]") && hasPrefix(bytes.TrimLeft(rest, " "), "[")
}

func isMarks(line []byte) bool {
	_, rest := cutMarks(line)
	return len(rest) == 0
}

// cutMarks splits a line after the progress marks that it starts with.
func cutMarks(line []byte) (marks, rest []byte) {
	for i, c := range line {
		switch c {
		case '.', 's', 'x', 'X', 'F', 'E', 'R', 'u':
		default:
			return line[:i], line[i:]
		}
	}
	return line, nil
}

func unittest() format {
	u := new(unittestRun)
	return format{
		name:  "unittest",
		words: words{skipped: "skipped"},
		rules: []rule{
			{starts: progressMarks, fits: isMarks, do: u.marks},
			{ends: " ... ok", do: u.passed},
			{starts: "FAIL: |ERROR: |UNEXPECTED SUCCESS: ", ends: ")", do: failureDetail},
			{starts: "Ran ", pattern: `^Ran (\d+) tests? in [\d.]+s$`, do: u.ran},
			{starts: "OK|FAILED|NO TESTS RAN", pattern: `^(?:OK|FAILED|NO TESTS RAN)(?: \(.*\))?$`, do: u.verdict},
		},
	}
}

// unittestRun joins "Ran N tests" to the verdict after it. A skipped class or
// subtest counts in skipped= but not in N, so the tests seen to pass set a floor.
type unittestRun struct {
	total          int
	awaitsVerdict  bool
	dots, dotsLine int
	oks            int
}

func (u *unittestRun) marks(r *reader, line []byte) {
	u.dots, u.dotsLine = bytes.Count(line, []byte(".")), r.line
	progress(r, nil)
}

func (u *unittestRun) passed(r *reader, line []byte) {
	if !hasPrefix(line, "test ") { // cargo's
		u.oks = min(u.oks+1, maxCount)
		progress(r, nil)
	}
}

func (u *unittestRun) ran(r *reader, count []byte) {
	u.total, _ = number(count)
	u.awaitsVerdict = true
	if u.dotsLine != r.line-2 { // only a rule of dashes comes between them
		u.dots = 0
	}
}

func (u *unittestRun) verdict(r *reader, line []byte) {
	if !u.awaitsVerdict {
		return
	}
	word, counts, _ := bytes.Cut(line, []byte("("))
	t := r.words.read(counts)
	t.ran = min(u.total, max(u.total-t.skipped, u.dots, u.oks))
	t.failed = hasPrefix(word, "FAILED")
	r.record(t)
	*u = unittestRun{}
}
