package patch

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
)

// readAheadFactor is how many times MaxBytes of text Read goes through, after it
// knows the diff is too large, in order to name the largest files.
const readAheadFactor = 16

// Read parses the output of
//
//	git diff-tree -r -p -M --text --full-index --ignore-submodules=none A B
//
// in memory bounded by limits.MaxBytes. After an error r may not be drained.
func Read(r io.Reader, limits Limits) (Patch, error) {
	maxBytes := cmp.Or(max(limits.MaxBytes, 0), DefaultMaxBytes)
	p := parser{
		in:      bufio.NewReaderSize(r, 64<<10),
		exclude: limits.Exclude,
		sizes:   TooLargeError{MaxBytes: maxBytes},
	}
	for !p.sizes.Unfinished && p.at(filePrefix) {
		if err := p.file(); err != nil {
			return Patch{}, err
		}
	}
	if p.sizes.Bytes > maxBytes {
		return Patch{}, &p.sizes
	}
	rest, _ := p.in.Peek(1)
	if len(rest) > 0 {
		line, _ := p.in.ReadSlice('\n')
		return Patch{}, unexpected(string(line))
	}
	if p.err != nil {
		return Patch{}, fmt.Errorf("read git's diff: %w", p.err)
	}
	p.patch.Sort()
	return p.patch, nil
}

type parser struct {
	in      *bufio.Reader
	err     error // the first that a look ahead met
	exclude func(string) bool
	sizes   TooLargeError
	patch   Patch
}

func (p *parser) at(prefix string) bool {
	next, err := p.in.Peek(len(prefix))
	if p.err == nil && !errors.Is(err, io.EOF) {
		p.err = err
	}
	return string(next) == prefix
}

// line passes the next line to use in pieces, without its line break.
func (p *parser) line(use func([]byte)) error {
	for !p.sizes.Unfinished {
		piece, err := p.in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return fmt.Errorf("git's diff ends early: %w", cmp.Or(p.err, err))
		}
		use(bytes.TrimSuffix(piece, []byte("\n")))
		if err == nil {
			break
		}
	}
	return nil
}

func (p *parser) text() (string, error) {
	var b strings.Builder
	err := p.line(func(piece []byte) { b.Write(piece) })
	return b.String() + "\n", err
}

func (p *parser) file() error {
	var header strings.Builder
	for header.Len() == 0 || p.inHeader() {
		line, err := p.text()
		if err != nil {
			return err
		}
		header.WriteString(line)
	}
	file, err := parseHeader(header.String())
	if err != nil {
		return err
	}
	names := []string{file.Path}
	if file.Change == Renamed {
		names = []string{file.OldPath, file.Path}
	}

	var content *body // stays nil for an excluded file
	if p.exclude == nil || !p.exclude(file.Path) || file.OldPath != "" && !p.exclude(file.OldPath) {
		content = newBody(file.Path, p.sizes.MaxBytes)
	}
	for !p.sizes.Unfinished && p.at("@@ ") {
		if err := p.hunk(content); err != nil {
			return err
		}
	}
	if content == nil {
		p.patch.Excluded = append(p.patch.Excluded, names...)
		return nil
	}

	shown := content.show()
	if shown.binary {
		p.patch.Binary = append(p.patch.Binary, file.Path)
		if shown.size == 0 && file.OldPath == "" && !strings.Contains(file.Header, "\nold mode ") {
			return nil
		}
	}
	if shown.notUTF8 {
		p.patch.NotUTF8 = append(p.patch.NotUTF8, file.Path)
	}
	file.Hunks = shown.hunks
	p.sizes.add(file.Path, len(file.Header)+shown.size)
	if p.sizes.Bytes <= p.sizes.MaxBytes {
		p.patch.Files = append(p.patch.Files, file)
	}
	return nil
}

func (p *parser) inHeader() bool {
	return !p.at("@@ ") && !p.at(filePrefix) && p.in.Buffered() > 0
}

// hunk trusts the header's line counts, so content cannot pose as a header.
func (p *parser) hunk(content *body) error {
	header, err := p.text()
	if err != nil {
		return err
	}
	before, after, err := parseHunkHeader(header)
	if err != nil {
		return err
	}
	if content != nil {
		content.startHunk(header, before.start, after.start)
	}
	for !p.sizes.Unfinished && (before.lines > 0 || after.lines > 0 || p.at(`\`)) {
		sign, err := p.in.ReadByte()
		if err != nil {
			return fmt.Errorf("git's diff ends early: %w", cmp.Or(p.err, err))
		}
		if sign == '\n' { // diff.suppressBlankEmpty drops the space
			sign = ' '
			_ = p.in.UnreadByte() // cannot fail after ReadByte
		}
		if sign == ' ' || sign == '-' {
			before.lines--
		}
		if sign == ' ' || sign == '+' {
			after.lines--
		}
		if before.lines < 0 || after.lines < 0 || !strings.ContainsRune(` -+\`, rune(sign)) {
			return fmt.Errorf("git's diff does not match its hunk header %.200q", header)
		}
		if err := p.row(content, sign); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) row(content *body, sign byte) error {
	if content == nil || sign == '\\' {
		if content != nil {
			content.lacksNewline()
		}
		return p.line(func([]byte) {})
	}
	side := content.side(sign)
	err := p.line(func(piece []byte) {
		side.write(piece, content.keep)
		if (p.sizes.Bytes+side.bytes)/readAheadFactor > max(p.sizes.MaxBytes, DefaultMaxBytes) && !side.mostlyJunk() {
			p.sizes.Unfinished = true
		}
	})
	content.endRow(sign)
	return err
}
