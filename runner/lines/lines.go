// Package lines cuts a program's output into lines of plain text, in bounded
// memory and with the same result however the output is chunked.
package lines

import "bytes"

// keep is how many bytes survive at each end of a longer line. Both ends
// matter: a runner appends its verdict to whatever a test left unterminated.
const keep = 32 << 10

// Splitter holds the unfinished line between chunks. The zero value is ready.
type Splitter struct {
	partial []byte
	plain   []byte
	started bool
}

// Split calls visit with each line that chunk completes, without its line
// ending or escape sequences. The line is valid only during the call.
func (s *Splitter) Split(chunk []byte, visit func(line []byte)) {
	if len(s.partial) > 0 || !s.started {
		head, rest, complete := bytes.Cut(chunk, []byte("\n"))
		s.hold(head)
		if !complete {
			return
		}
		s.Flush(visit)
		chunk = rest
	}
	// One look at the chunk spares most logs a second look at every line.
	escaped := bytes.IndexByte(chunk, escape) >= 0
	for {
		end := bytes.IndexByte(chunk, '\n')
		if end < 0 {
			s.hold(chunk)
			return
		}
		switch line := chunk[:end]; {
		case len(line) > 2*keep:
			s.hold(line)
			s.Flush(visit)
		case escaped:
			visit(s.clean(line))
		default:
			visit(trimReturns(line))
		}
		chunk = chunk[end+1:]
	}
}

// Flush ends the current line, which may be empty. Call it when the output ends.
func (s *Splitter) Flush(visit func(line []byte)) {
	line := s.partial
	if len(line) > 2*keep {
		line = append(line[:keep], line[len(line)-keep:]...)
	}
	if !s.started {
		line = bytes.TrimPrefix(line, []byte("\uFEFF"))
	}
	visit(s.clean(line))
	s.partial, s.started = s.partial[:0], true
}

// hold adds to the unfinished line, dropping its middle once it is long.
func (s *Splitter) hold(text []byte) {
	for len(text) > 0 {
		n := min(len(text), keep)
		s.partial, text = append(s.partial, text[:n]...), text[n:]
		if len(s.partial) > 4*keep {
			s.partial = append(s.partial[:keep], s.partial[len(s.partial)-keep:]...)
		}
	}
}

func (s *Splitter) clean(line []byte) []byte {
	s.plain = appendPlain(s.plain[:0], line)
	return trimReturns(s.plain)
}

func trimReturns(line []byte) []byte {
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	return line
}
