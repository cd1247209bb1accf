package testcount

import "slices"

// maxNesting bounds how many unfinished runs or tests are remembered.
const maxNesting = 64

// reader follows one runner through the output.
//
// A passing test may print anything, so a summary is taken back in two cases:
// it lies between the start and the summary of another run; or the runner's
// next summary shows that it came in the middle of a run, and no failure's
// details back it up. In doubt it stands, since a false yes is the worse error.
type reader struct {
	*ledger
	name  string
	words words

	// open holds the starts of the runs in progress, innermost last.
	open []*entry
	// last is the latest summary, and lastLine the line it reaches to.
	last     *entry
	lastLine int
	// closing is the summary that ended the latest run whose start was seen.
	closing *entry
	// doubtful holds earlier failing summaries that no details back up.
	doubtful []*entry
	// progressed and failureShown say what was seen since the latest summary.
	progressed, failureShown bool
}

// begin notes a line that may be the start of a run.
func begin(r *reader, _ []byte) { r.push("", tally{}) }

// mustFinish notes the start of a run that always ends in a summary.
func mustFinish(r *reader, _ []byte) { r.push(r.name, tally{unfinished: true}) }

// abandon leaves the runs in progress without an end, so that no later
// summary can claim what lies between.
func abandon(r *reader, _ []byte) { r.open = nil }

// progress notes a line that the runner prints on its way to a summary.
func progress(r *reader, _ []byte) { r.progressed = true }

// failureDetail notes a line that comes before a real failing summary.
func failureDetail(r *reader, _ []byte) { r.failureShown = true }

// confirm notes a line that comes only after a real summary.
func confirm(r *reader, _ []byte) {
	if r.last != nil {
		r.last.certain = true
	}
	r.doubtful = nil
}

// summary ends a run with the counts in text.
func summary(r *reader, text []byte) { r.finish(r.words.read(text)) }

// looseSummary is a summary in a style that has no start line.
func looseSummary(r *reader, text []byte) { r.record(r.words.read(text)) }

// more reads a further line of a summary, or one whose first lines were cut off.
func more(r *reader, text []byte) { r.extend(r.words.read(text)) }

// moreIfFollows is for a line that means nothing unless a summary is in progress.
func moreIfFollows(r *reader, text []byte) {
	if r.follows() {
		more(r, text)
	}
}

// skippedAmongLast reads how many of the tests in the latest summary were skipped.
func skippedAmongLast(r *reader, count []byte) {
	if r.last != nil {
		n, _ := number(count)
		n = min(n, r.last.ran)
		r.last.ran -= n
		r.last.skipped += n
	}
}

// replayed notes that a result came from a cache.
func replayed(r *reader, _ []byte) { r.append(r.name, tally{replayed: true}) }

// nothingRan notes a runner's notice that it ran no test.
func nothingRan(r *reader, _ []byte) { r.append(r.name, tally{}) }

// broke notes a failure that has no summary, such as a crash or a build error.
func broke(r *reader, _ []byte) { r.append(r.name, tally{failed: true}) }

func (r *reader) push(runner string, t tally) {
	confirm(r, nil)
	r.closing, r.progressed, r.failureShown = nil, false, false
	if len(r.open) == maxNesting {
		r.open = slices.Delete(r.open, 0, 1)
	}
	r.open = append(r.open, r.append(runner, t))
}

// running returns the start of the innermost run in progress, or nil.
func (r *reader) running() *entry {
	for ; len(r.open) > 0; r.open = r.open[:len(r.open)-1] {
		start := r.open[len(r.open)-1]
		if !start.gone {
			return start
		}
	}
	return nil
}

// finish ends a run with t, and returns the sum of the results inside the run.
func (r *reader) finish(t tally) (inside tally) {
	start, earlier := r.running(), r.closing
	if start == nil {
		start = r.labelledStart(r.name)
	}
	switch {
	case start != nil:
		inside = r.rewind(start.line - 1)
	case earlier != nil && !earlier.certain:
		// With no new start, the summary that seemed to end the run did not.
		// Or the start was cut off: a failure in between goes only with a false one.
		wasFalse := earlier.failed
		r.excuse(earlier)
		earlier.tally = tally{}
		inside = r.takeBack(func(e *entry) bool {
			return e.line >= earlier.line && e.task == nil && (wasFalse && !e.certain || !e.failed && !e.unfinished)
		})
	default:
		r.record(t)
		return inside
	}
	r.record(t)
	r.closing = r.last
	return inside
}

// record adds a summary, in place of doubtful failures that the run went on after.
func (r *reader) record(t tally) {
	if r.last != nil && r.last.failed && !r.last.certain && len(r.doubtful) < maxNesting {
		r.doubtful = append(r.doubtful, r.last)
	}
	if r.progressed {
		for _, e := range r.doubtful {
			r.excuse(e)
			e.tally = tally{}
		}
		r.doubtful = nil
	}
	r.last, r.lastLine = r.append(r.name, t), r.line
	r.last.certain = r.failureShown
	// A doubtful failure does not use up the progress that led to it.
	r.progressed = r.progressed && t.failed && !r.failureShown
	r.failureShown = false
}

func (r *reader) extend(t tally) {
	switch {
	case r.follows():
		r.last.add(t)
		r.lastLine = r.line
	case t.failed || t.ran > 0:
		r.finish(t)
	}
}

// follows reports whether this line comes straight after the latest summary.
func (r *reader) follows() bool {
	return r.last != nil && !r.last.gone && r.lastLine == r.line-1
}
