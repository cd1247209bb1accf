package patch

import (
	"bytes"
	"unicode/utf8"
)

// How much text among junk is worth showing. Random bytes produce a telling
// run or line about once in a gigabyte.
const (
	shownRun    = 8
	tellingRun  = 20
	tellingLine = 10
)

// tally counts the bytes that are not text.
type tally struct{ bytes, nul, control, invalid int }

func (t tally) plus(u tally) tally {
	return tally{t.bytes + u.bytes, t.nul + u.nul, t.control + u.control, t.invalid + u.invalid}
}

// mostlyJunk tells binary data from text. Invalid UTF-8 alone is a legacy
// encoding; compressed data has a tenth of control bytes as well.
func (t tally) mostlyJunk() bool {
	return t.someJunk() && (t.nul+t.control+t.invalid)*100 > t.bytes*30
}

func (t tally) someJunk() bool { return (t.nul+t.control)*100 > t.bytes*4 }

// side gathers a file's added lines, or its removed ones, or its context. Which
// form will be shown is known only at the end, so it keeps both, up to a limit.
type side struct {
	tally
	rows     int
	raw      lines
	readable lines   // of each line, the runs of text
	telling  bool    // there is more text than chance would give
	script   *script // only for the added lines of a well-known binary format

	run       []byte // text since the last junk
	runASCII  int    // length of the current stretch of ASCII, across lines
	lineStart tally
}

// lines is a list of lines that stops growing at a limit but goes on counting.
type lines struct {
	data []byte
	size int
}

func (l *lines) write(text []byte, keep int) {
	l.size += len(text)
	l.data = append(l.data, text[:min(len(text), max(0, keep-len(l.data)))]...)
}

func (l *lines) complete() bool { return l.size == len(l.data) }

func (s *side) write(piece []byte, keep int) {
	s.raw.write(piece, keep)
	s.bytes += len(piece)
	for len(piece) > 0 {
		c, size := piece[0], 1
		switch {
		case ' ' <= c && c <= '~' || c == '\t' || c == '\r':
			s.run = append(s.run, c)
			s.runASCII++
			s.telling = s.telling || s.runASCII >= tellingRun
		case c == 0: // shells skip it, so it does not end a run
			s.nul++
		case c == '\f' || c == '\x1b':
			s.endRun(keep)
		case c < utf8.RuneSelf:
			s.control++
			s.endRun(keep)
		default:
			_, size = utf8.DecodeRune(piece)
			if size == 1 {
				s.invalid++
				s.endRun(keep)
			} else {
				s.run, s.runASCII = append(s.run, piece[:size]...), 0
			}
		}
		piece = piece[size:]
	}
	if len(s.run) > keep+shownRun {
		s.endRun(keep)
	}
}

func (s *side) endRun(keep int) {
	if s.script != nil {
		s.script.add(s.rows, s.run, false)
	}
	if len(s.run) >= shownRun {
		s.readable.write(s.run, keep)
		s.readable.write([]byte("<binary>"), keep)
	}
	s.run, s.runASCII = s.run[:0], 0
}

func (s *side) endLine(keep int) {
	clean := s.control == s.lineStart.control && s.invalid == s.lineStart.invalid
	if s.script != nil {
		s.script.add(s.rows, s.run, clean)
	}
	if clean || len(s.run) >= shownRun {
		s.readable.write(s.run, keep)
	}
	if clean && s.runASCII >= tellingLine || s.rows == 0 && bytes.HasPrefix(s.raw.data, []byte("#!")) {
		s.telling = true
	}
	s.raw.write([]byte("\n"), keep)
	s.readable.write([]byte("\n"), keep)
	s.bytes++
	s.rows++
	s.run, s.lineStart = s.run[:0], s.tally
}

// hasText reports whether junk has text in it that someone wrote.
func (s *side) hasText() bool {
	onlyPadded := s.control+s.invalid == 0 && s.readable.size > s.rows
	return s.telling || onlyPadded
}
