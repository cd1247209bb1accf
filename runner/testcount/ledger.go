package testcount

import (
	"cmp"
	"slices"
)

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
	// takenBack means that it is gone and does not count.
	takenBack bool
	// task, if set, holds the results for which this entry stands.
	task *ledger
}

// ledger lists results in order, so that those which turn out to be a test's
// own output can be taken back.
type ledger struct {
	// line is the number of the line being read.
	line    int
	entries []*entry
	settled outcome
	// settledTasks may still get results, so they are summed up only at the end.
	settledTasks []*ledger
	// excused is a runner whose failure was taken for a test's own output.
	excused string
}

func (l *ledger) append(runner string, t tally) *entry {
	if len(l.entries) == maxEntries {
		for _, old := range l.entries[:maxEntries/2] {
			l.settled.include(old.runner, old.tally)
			old.gone = true
			if old.task != nil {
				l.settledTasks = append(l.settledTasks, old.task)
			}
		}
		l.entries = slices.Delete(l.entries, 0, maxEntries/2)
	}
	e := &entry{tally: t, runner: runner, line: l.line}
	l.entries = append(l.entries, e)
	return e
}

// appendTask gives a task a line and an entry of its own.
func (l *ledger) appendTask(task *ledger) *entry {
	l.line++
	place := l.append("", tally{})
	place.task = task
	return place
}

// labelledStart returns the entry of a task whose one line is the start of a run of runner, or nil.
// Its prefix was a label that a script printed with no line end.
func (l *ledger) labelledStart(runner string) *entry {
	for _, e := range slices.Backward(l.entries) {
		if e.task != nil && e.task.line == 1 && e.task.entries[0].runner == runner && e.task.entries[0].unfinished {
			return e
		}
		if e.runner == runner && !e.failed {
			break
		}
	}
	return nil
}

// takeBack removes the newest entries for as long as they match, and returns their sum.
func (l *ledger) takeBack(matches func(*entry) bool) (sum tally) {
	for n := len(l.entries); n > 0 && matches(l.entries[n-1]); n-- {
		sum.add(l.entries[n-1].tally)
		l.entries[n-1].gone, l.entries[n-1].takenBack = true, true
		l.entries = l.entries[:n-1]
	}
	return sum
}

// rewind takes back the entries made after a line.
func (l *ledger) rewind(line int) tally {
	return l.takeBack(func(e *entry) bool {
		if e.line > line {
			l.excuse(e)
		}
		return e.line > line
	})
}

// excuse remembers a failure in an entry that will not count.
func (l *ledger) excuse(e *entry) {
	var inside outcome
	if e.task != nil {
		e.task.addTo(&inside)
	}
	switch {
	case e.failed:
		l.excused = e.runner
	case inside.failed:
		l.excused = inside.culprit
	}
}

func (l *ledger) addTo(sum *outcome) {
	sum.replayer = cmp.Or(sum.replayer, l.settled.replayer)
	sum.excused = cmp.Or(sum.excused, l.excused)
	for _, runner := range l.settled.runners {
		sum.include(runner, l.settled.byRunner[runner])
	}
	for _, task := range l.settledTasks {
		task.addTo(sum)
	}
	for _, e := range l.entries {
		sum.include(e.runner, e.tally)
		if e.task != nil {
			e.task.addTo(sum)
		}
	}
}
