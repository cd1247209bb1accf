package prompt

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/git-twoengines/runner/patch"
)

const (
	// minRoom is the least space for a diff that splitting works with.
	minRoom = 1000
	// lineGoesOn ends a piece of a line that is longer than a part.
	lineGoesOn = "\n\\ The line goes on in the next part\n"
)

// split packs files into diffs of at most room bytes. It cuts a file only if
// no part could hold it, and likewise a hunk, and likewise a line.
func split(files []patch.File, room int) []string {
	p := packer{room: room}
	for _, file := range files {
		p.resume = ""
		if !p.fits(file.Size()) && (file.Size() <= room || !p.fits(room/2)) {
			p.next()
		}
		p.line(file.Header)
		// A name can be longer than a small part; the file list has it in full.
		title, _, _ := strings.Cut(file.Header, "\n")
		title = title[:runeStart(title, room/4)] + "\n\\ Continued from the previous part\n"
		for i, hunk := range file.Hunks {
			p.resume = title
			if i > 0 && !p.fits(len(hunk.Text)) && len(title)+len(hunk.Text) <= room {
				p.next()
			}
			p.hunk(title, hunk)
		}
	}
	return append(p.parts, p.part.String())
}

// join is the files as one diff.
func join(files []patch.File) string {
	return split(files, patch.Patch{Files: files}.Size())[0]
}

// Halve returns smaller parts that hold the lines of p between them, for a
// model that could not take p. It returns none if they would not be much smaller.
func (p Part) Halve() Set {
	const leastDiff = 16 << 10
	if len(p.diff) < max(leastDiff, len(p.shared)/2) {
		return nil
	}
	// Somewhat over half, so that a cut between files or hunks seldom makes a third piece.
	diffs := split(filesOf(p.diff), len(p.diff)*3/5)
	set := make(Set, len(diffs))
	for i, diff := range diffs {
		set[i] = p
		set[i].diff = diff
		set[i].place = strings.TrimPrefix(fmt.Sprintf("%s, piece %d of %d", p.place, i+1, len(diffs)), ", ")
	}
	return set
}

// filesOf undoes join, as far as split needs. Content cannot pose as a header, since its lines start with a sign.
func filesOf(diff string) []patch.File {
	var files []patch.File
	for _, text := range cutBefore(diff, "diff --git ") {
		sections := cutBefore(text, "@@ ")
		file := patch.File{Header: sections[0]}
		for _, lines := range sections[1:] {
			hunk := patch.Hunk{Text: lines}
			header, _, _ := strings.Cut(lines, "\n")
			before, after, _ := strings.Cut(header, " +")
			_, _ = fmt.Sscanf(before, "@@ -%d", &hunk.OldLine)
			_, _ = fmt.Sscanf(after, "%d", &hunk.NewLine)
			file.Hunks = append(file.Hunks, hunk)
		}
		files = append(files, file)
	}
	return files
}

// cutBefore cuts text in front of each line that starts with prefix.
func cutBefore(text, prefix string) (pieces []string) {
	for {
		end := strings.Index(text, "\n"+prefix) + 1
		if end == 0 {
			return append(pieces, text)
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
}

type packer struct {
	room   int
	parts  []string
	part   strings.Builder
	resume string // tells the reader of a new part where it starts
}

func (p *packer) fits(size int) bool { return p.part.Len()+size <= p.room }

func (p *packer) next() {
	p.parts = append(p.parts, p.part.String())
	p.part.Reset()
	p.part.WriteString(p.resume)
}

func (p *packer) hunk(title string, hunk patch.Hunk) {
	oldLine, newLine := hunk.OldLine, hunk.NewLine
	for line := range strings.Lines(hunk.Text) {
		if !p.fits(len(line)) && line[0] != '@' {
			p.resume = fmt.Sprintf("%s@@ -%d +%d @@\n", title, oldLine, newLine)
		}
		p.line(line)
		if line[0] == ' ' || line[0] == '-' {
			oldLine++
		}
		if line[0] == ' ' || line[0] == '+' {
			newLine++
		}
	}
}

// line adds text. The pieces of a cut line each start with its sign.
func (p *packer) line(text string) {
	if !p.fits(len(text)) && (len(p.resume)+len(text) <= p.room || !p.fits(p.room/4)) {
		p.next()
	}
	sign, rest := text[:1], text[1:]
	for !p.fits(len(sign) + len(rest)) {
		cut := runeStart(rest, p.room-p.part.Len()-len(sign)-len(lineGoesOn))
		p.part.WriteString(sign + rest[:cut] + lineGoesOn)
		rest = rest[cut:]
		p.next()
	}
	p.part.WriteString(sign)
	p.part.WriteString(rest)
}

// runeStart returns the last place at or before limit where text can be cut.
func runeStart(text string, limit int) int {
	if limit >= len(text) {
		return len(text)
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}
