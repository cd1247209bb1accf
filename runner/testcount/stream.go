package testcount

import "bytes"

// maxStreams bounds memory. The lines of further tasks are unknown output.
const maxStreams = 1024

// stream is the output of the command, or of one task in it. A tool that runs
// tasks side by side mixes their lines, each behind its task's name.
type stream struct {
	ledger ledger
	rules  *index
	tasks  map[string]*stream
	// order lists the tasks as they appeared, and count is shared by all streams.
	order []*stream
	count *int
}

func newStream(count *int) *stream {
	*count++
	s := &stream{count: count, tasks: map[string]*stream{}}
	s.rules = newIndex(&s.ledger)
	return s
}

func (s *stream) read(line []byte) {
	name, mark, rest := cutPrefix(line)
	switch {
	case mark == ':' && hasPrefix(rest, "cache ") && bytes.IndexByte(name, ':') > 0: // turbo: "web:test: cache miss, ..."
		s.announce(name)
	case mark == '$' && bytes.IndexByte(name, ' ') > 0: // pnpm: "packages/web test$ jest"
		s.announce(name)
	case hasPrefix(line, "> nx run "):
		project, _, _ := bytes.Cut(line[len("> nx run "):], []byte(":"))
		s.announce(project)
	}
	if mark == ':' && s.tasks[string(name)] != nil {
		s.tasks[string(name)].read(rest)
		return
	}
	s.ledger.line++
	if len(line) > 0 {
		s.rules.read(line)
	}
}

// cutPrefix cuts off one or two words that end in ':' or '$', and the blank after them.
func cutPrefix(line []byte) (name []byte, mark byte, rest []byte) {
	rest = line
	for range 2 {
		end := bytes.IndexByte(rest, ' ')
		if end < 0 {
			end = len(rest)
		}
		if end == 0 {
			break
		}
		name, mark = line[:len(line)-len(rest)+end-1], rest[end-1]
		rest = rest[min(end+1, len(rest)):]
		if mark == ':' || mark == '$' {
			return name, mark, rest
		}
	}
	return nil, 0, nil
}

func (s *stream) announce(name []byte) {
	if s.tasks[string(name)] == nil && *s.count < maxStreams {
		task := newStream(s.count)
		s.tasks[string(name)] = task
		s.order = append(s.order, task)
	}
}

func (s *stream) addTo(sum *outcome) {
	for _, task := range s.order {
		task.addTo(sum)
	}
	s.ledger.addTo(sum)
}
