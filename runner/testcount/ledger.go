package testcount

import "slices"

// maxEntries bounds memory. Older entries are settled and cannot be taken back.
const maxEntries = 4096

// entry is one result, or the start of a run that should end in one.
type entry struct {
	tally
	// runner is empty for a line that may belong to no runner at all.
	runner string
	// line is where the entry was made.
	line int
	// gone means that the ledger no longer sees changes to the entry.
	gone bool
	// certain means that the lines around it show it is the runner's own.
	certain bool
}

// ledger lists results in order, so that those which turn out to be a test's
// own output can be taken back.
type ledger struct {
	// line is the number of the line being read.
	line    int
	entries []*entry
	settled outcome
}

// outcome is the sum of entries.
type outcome struct {
	tally
	runners []string
	// culprit is the first runner that failed, or else did not finish.
	culprit string
}

func (o *outcome) include(e *entry) {
	if e.runner != "" && !slices.Contains(o.runners, e.runner) {
		o.runners = append(o.runners, e.runner)
	}
	if !o.failed && (e.failed || e.unfinished && !o.unfinished) {
		o.culprit = e.runner
	}
	o.add(e.tally)
}

func (l *ledger) append(runner string, t tally) *entry {
	if len(l.entries) == maxEntries {
		for _, old := range l.entries[:maxEntries/2] {
			l.settled.include(old)
			old.gone = true
		}
		l.entries = slices.Delete(l.entries, 0, maxEntries/2)
	}
	e := &entry{tally: t, runner: runner, line: l.line}
	l.entries = append(l.entries, e)
	return e
}

// takeBack removes the newest entries for as long as they match, and returns their sum.
func (l *ledger) takeBack(matches func(*entry) bool) (sum tally) {
	for n := len(l.entries); n > 0 && matches(l.entries[n-1]); n-- {
		sum.add(l.entries[n-1].tally)
		l.entries[n-1].gone = true
		l.entries = l.entries[:n-1]
	}
	return sum
}

// rewind takes back the entries made after a line.
func (l *ledger) rewind(line int) tally {
	return l.takeBack(func(e *entry) bool { return e.line > line })
}

func (l *ledger) outcome() outcome {
	sum := l.settled
	for _, e := range l.entries {
		sum.include(e)
	}
	return sum
}
