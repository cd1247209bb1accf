package patch

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

// body collects the hunks of one file.
type body struct {
	path                    string
	keep                    int // bytes held of each form of each side
	added, removed, context side

	// layout has one sign for each line, '@' for a hunk header, '\\' for a
	// missing newline.
	layout  lines
	headers []Hunk
}

func newBody(path string, keep int) *body {
	b := &body{path: path, keep: keep}
	if hasBinaryExtension(path) {
		b.added.script = &script{}
	}
	return b
}

func (b *body) side(sign byte) *side {
	switch sign {
	case '+':
		return &b.added
	case '-':
		return &b.removed
	}
	return &b.context
}

// mark allows for the many short lines of a binary, which cost nothing to show.
func (b *body) mark(sign byte) { b.layout.write([]byte{sign}, max(b.keep, DefaultMaxBytes)) }

func (b *body) startHunk(header string, oldLine, newLine int) {
	b.mark('@')
	if b.layout.complete() {
		b.headers = append(b.headers, Hunk{header, oldLine, newLine})
	}
}

func (b *body) lacksNewline() { b.mark('\\') }

func (b *body) endRow(sign byte) {
	b.side(sign).endLine(b.keep)
	b.mark(sign)
}

// view is how one side is shown.
type view struct {
	lines
	binary bool // lines holds the readable text only, or nothing
}

func (b *body) view(s *side) view {
	// A few odd bytes added to a text file do not make it a binary.
	junk := s.mostlyJunk() && s.plus(b.context.tally).mostlyJunk()
	if junk || hasUTF16Mark(s.raw.data) {
		text, ok := decodeUTF16(s.raw.data)
		if ok {
			return view{lines: lines{text, len(text) + s.raw.size - len(s.raw.data)}}
		}
	}
	switch {
	case s.someJunk() && knownBinary(b.path, s.raw.data):
		if s.script == nil || isProgram(b.path, s.raw.data) {
			return view{binary: true}
		}
		return view{lines: s.script.lines(s.rows), binary: true}
	case !junk:
		return view{lines: s.raw}
	case s.hasText():
		return view{lines: s.readable, binary: true}
	}
	return view{binary: true}
}

// shown is what the reviewer gets of a file. Above the limit only size is right.
type shown struct {
	hunks   []Hunk
	size    int
	binary  bool
	notUTF8 bool
}

func (b *body) show() shown {
	added, removed, context := b.view(&b.added), b.view(&b.removed), b.view(&b.context)
	if removed.binary && added.binary && added.size == 0 {
		removed.lines = lines{}
	}
	result := shown{binary: added.binary || removed.binary && b.added.rows == 0}
	if added.size+removed.size == 0 {
		return result
	}
	if !added.complete() || !removed.complete() || !context.complete() || !b.layout.complete() {
		result.size = max(added.size+removed.size+context.size+b.layout.size, b.keep+1)
		return result
	}
	result.notUTF8 = !result.binary && (!utf8.Valid(added.data) || !utf8.Valid(removed.data) || !utf8.Valid(context.data))
	result.hunks = b.render(map[byte]*view{'+': &added, '-': &removed, ' ': &context})
	result.size = File{Hunks: result.hunks}.Size()
	return result
}

func (b *body) render(views map[byte]*view) []Hunk {
	hunks := b.headers
	for i, signs := range bytes.Split(b.layout.data, []byte("@"))[1:] {
		var text strings.Builder
		text.WriteString(hunks[i].Text)
		skipped := 0
		noteSkipped := func() {
			if skipped > 0 {
				fmt.Fprintf(&text, "\\ Lines of binary data not shown: %d\n", skipped)
			}
			skipped = 0
		}
		for _, sign := range signs {
			v := views[sign]
			if v == nil {
				if skipped == 0 {
					text.WriteString("\\ No newline at end of file\n")
				}
				continue
			}
			var line []byte
			line, v.data, _ = bytes.Cut(v.data, []byte("\n"))
			if v.binary && len(line) == 0 {
				skipped++
				continue
			}
			noteSkipped()
			text.WriteByte(sign)
			text.Write(line)
			text.WriteByte('\n')
		}
		noteSkipped()
		hunks[i].Text = Visible(text.String())
	}
	return hunks
}
