package patch

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Visible spells out what a reader of text would not see: control and invalid
// bytes as <0x1B>, and invisible characters, bidi controls among them, as
// <U+202E>. Tabs and line endings stay.
func Visible(text string) string {
	var b strings.Builder
	copied := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		invalid := r == utf8.RuneError && size == 1
		if !invalid && (printable(r) || r == '\n' || strings.HasPrefix(text[i:], "\r\n")) {
			i += size
			continue
		}
		b.WriteString(text[copied:i])
		if size > 1 {
			fmt.Fprintf(&b, "<U+%04X>", r)
		} else if run := len(text[i:]) - len(trimByte(text[i:], text[i])); run > 3 {
			fmt.Fprintf(&b, "<0x%02X x%d>", text[i], run)
			size = run
		} else {
			fmt.Fprintf(&b, "<0x%02X>", text[i])
		}
		i += size
		copied = i
	}
	if copied == 0 {
		return text
	}
	b.WriteString(text[copied:])
	return b.String()
}

// trimByte drops the run of c that text starts with. Carriage returns are
// never folded, since the last of a run may belong to a line ending.
func trimByte(text string, c byte) string {
	for c != '\r' && text != "" && text[0] == c {
		text = text[1:]
	}
	return text
}

func printable(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '\t' || ' ' <= r && r <= '~'
	}
	const emojiStyle = '\uFE0F'
	return unicode.IsGraphic(r) &&
		(r == emojiStyle || !unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point))
}

// Name gives path on one line, quoted only if it has to be.
func Name(path string) string {
	if strings.ContainsAny(path, "\n\t\"") || Visible(path) != path {
		return strconv.QuoteToASCII(path)
	}
	return path
}
