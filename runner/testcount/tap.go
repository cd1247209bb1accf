package testcount

import "bytes"

const tapName = "bats/TAP"

// tap reads the top level of the Test Anything Protocol, which is what bats
// writes to a pipe.
func tap() format {
	s := new(tapStream)
	return format{
		name: tapName,
		rules: []rule{
			{starts: "1..", pattern: `^1\.\.(\d+)(?: *#.*)?$`, do: s.plan},
			{starts: "TAP version ", do: s.restart},
			{starts: "ok ", do: s.result},
			{starts: "not ok ", do: s.result},
			{starts: "# tests ", do: s.summarised},
			{starts: "# (in test file |# (from function ", do: s.batsTrace},
			{starts: "Bail out!", do: broke},
		},
	}
}

// tapStream counts results only along with a plan, which comes first or last.
type tapStream struct {
	counts  tally
	planned int
	// latest is the number of the latest result.
	latest int
	// todoLine is the line of the latest result marked TODO.
	todoLine int
}

func (s *tapStream) plan(r *reader, count []byte) {
	n, _ := number(count)
	switch {
	case n == 0:
		nothingRan(r, nil)
	case r.running() == nil && n == s.latest:
		r.append(r.name, s.counts)
		*s = tapStream{}
	default:
		s.restart(r, nil)
		s.planned = n
		begin(r, nil)
	}
}

// restart leaves a stream that stopped short of its plan unfinished for good.
func (s *tapStream) restart(r *reader, _ []byte) {
	*s = tapStream{}
	abandon(r, nil)
}

// summarised drops counts that the runner has summed up before its plan.
func (s *tapStream) summarised(r *reader, _ []byte) {
	if r.running() == nil {
		s.counts = tally{}
	}
}

// batsTrace shows that a TODO was part of a failing test's name: bats has no such directive.
func (s *tapStream) batsTrace(r *reader, _ []byte) {
	if s.todoLine > 0 && s.todoLine == r.line-1 {
		s.counts.failed = true
		broke(r, nil)
	}
}

func (s *tapStream) result(r *reader, line []byte) {
	ok := line[0] == 'o'
	if !ok {
		line = line[len("not "):]
	}
	n, description := number(line[len("ok "):])
	if n == 0 {
		return
	}
	result := tally{ran: 1, failed: !ok}
	directive := tapDirective(description)
	switch {
	case bytes.EqualFold(directive, []byte("todo")):
		result.failed = false
		s.todoLine = r.line
	case string(directive) == "SKIP", ok && bytes.EqualFold(directive, []byte("skip")):
		result = tally{skipped: 1}
	}

	start := r.running()
	if start == nil {
		if result.failed {
			broke(r, nil)
		}
		if n == 1 {
			*s = tapStream{}
		}
		s.counts.add(result)
		s.latest = n
		return
	}
	if n > s.planned || n == s.latest && ok {
		return
	}
	s.counts.add(result)
	s.latest = n
	start.runner, start.failed, start.unfinished = r.name, s.counts.failed, true
	if n == s.planned && s.counts.ran+s.counts.skipped >= n {
		r.finish(s.counts)
		confirm(r, nil)
		*s = tapStream{todoLine: s.todoLine}
	}
}

// tapDirective returns the SKIP or TODO after a " #", in the case it was written in.
func tapDirective(description []byte) []byte {
	for {
		at := bytes.IndexByte(description, '#')
		if at < 1 {
			return nil
		}
		inName := description[at-1] != ' '
		description = description[at+1:]
		word := bytes.TrimLeft(description, " ")
		word = word[:min(len(word), 4)]
		if !inName && (bytes.EqualFold(word, []byte("skip")) || bytes.EqualFold(word, []byte("todo"))) {
			return word
		}
	}
}

func batsPretty() format {
	return format{
		name:  "bats",
		words: words{total: "test|tests", skipped: "skipped", failed: "failure|failures|timed out|not run"},
		rules: []rule{
			{
				starts: "0", has: " failure",
				pattern: `^(\d+ tests?, \d+ failures?(?:, \d+ (?:skipped|timed out|not run))*)(?: in \d+ seconds?)?$`,
				do:      summary,
			},
		},
	}
}

func prove() format {
	return format{
		name:  "prove",
		words: words{total: "Tests"},
		rules: []rule{
			{ends: ".. ", pattern: `^\S+\.\w+ \.\.+ $`, do: proveFile},
			{starts: "[", ends: ".. ", pattern: `^\[\d\d:\d\d:\d\d\] \S+\.\w+ \.\.+ $`, do: proveFile}, // with --timer
			{starts: "All tests successful.", do: progress},
			{starts: "Test Summary Report", do: failureDetail},
			{starts: "Files=", pattern: `^Files=\d+, (Tests=\d+), `, do: proveSummary},
			{starts: "Result: FAIL", ends: "FAIL", do: func(r *reader, _ []byte) { r.extend(tally{failed: true}) }},
			{starts: "Bailout called.  Further testing stopped", do: broke},
		},
	}
}

// proveFile reads the heading that -v puts above each file's TAP.
func proveFile(r *reader, _ []byte) {
	if r.running() == nil {
		begin(r, nil)
	}
}

// proveSummary takes off the skips, which only the TAP shown by -v reveals.
func proveSummary(r *reader, text []byte) {
	shown := r.finish(r.words.read(text))
	r.last.ran, r.last.skipped = max(r.last.ran-shown.skipped, 0), shown.skipped
}
