package testcount

// maxStreams bounds memory. The lines of further tasks are read as if they had no prefix.
const maxStreams = 1024

// stream is the output of the command, or of one task in it. A tool that runs
// tasks side by side mixes their lines, each behind its task's name.
type stream struct {
	ledger ledger
	rules  *index
	tasks  map[string]*stream
	// place stands for a task in its parent's ledger, from its first result on.
	// If the parent takes it back, the task was only something that a test printed.
	place  *entry
	shared *shared
}

// shared is what all the streams of a command have in common.
type shared struct {
	streams   int
	nodeFiles nodeFiles
}

func newStream(shared *shared) *stream {
	shared.streams++
	s := &stream{shared: shared, tasks: map[string]*stream{}}
	s.rules = newIndex(&s.ledger, &shared.nodeFiles)
	return s
}

// read takes a line from which so many prefixes have been cut.
func (s *stream) read(line []byte, prefixes int) {
	s.ledger.line++
	if len(line) == 0 {
		return
	}
	if !s.rules.readStart(line) && prefixes < maxPrefixes && s.passToTask(line, prefixes+1) {
		return
	}
	s.rules.readEnd(line)
}

// passToTask reports whether the line is a task's. Much else has the shape of a
// prefix, so a name becomes a task only with a line that some runner prints.
func (s *stream) passToTask(line []byte, prefixes int) bool {
	name, rest, found := cutPrefix(line)
	if !found {
		return false
	}
	task := s.tasks[string(name)]
	if task != nil && task.place != nil && task.place.takenBack {
		task = nil
	}
	if task == nil && !s.isFromRunner(rest, prefixes) {
		return false
	}
	s.ledger.line-- // it does not come between two lines of this stream
	if task == nil && s.shared.streams == maxStreams {
		s.read(rest, prefixes)
		return true
	}
	if task == nil {
		task = newStream(s.shared)
		s.tasks[string(name)] = task
	}
	task.read(rest, prefixes)
	if task.place == nil && len(task.ledger.entries) > 0 {
		task.place = s.ledger.appendTask(&task.ledger)
	}
	return true
}

func (s *stream) isFromRunner(line []byte, prefixes int) bool {
	if len(line) > 0 && s.rules.knows(line) {
		return true
	}
	_, rest, found := cutPrefix(line)
	return found && prefixes < maxPrefixes && s.isFromRunner(rest, prefixes+1)
}
