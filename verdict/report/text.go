package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"example.com/git-twoengines/verdict/record"
)

// Line makes text safe to print on one line of a terminal.
func Line(text string) string { return escape(text, "") }

// Block is Line for text that may have line breaks and tabs.
func Block(text string) string { return escape(strings.ReplaceAll(text, "\r\n", "\n"), "\n\t") }

func unsafe(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func escape(text, allowed string) string {
	text = strings.ToValidUTF8(text, string(utf8.RuneError))
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if unsafe(r) && !strings.ContainsRune(allowed, r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// Clip cuts text to at most limit bytes of whole characters, and adds mark if it did.
func Clip(text string, limit int, mark string) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + mark
}

// Count gives a number with its noun: "1 test", "2 tests".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Took rounds a duration for people.
func Took(d time.Duration) string {
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < time.Minute:
		return d.Round(100 * time.Millisecond).String()
	default:
		return d.Round(time.Second).String()
	}
}

// Spent continues a line with the tokens and dollars that an engine reported, if any.
func Spent(u record.Usage) (text string) {
	if u.InputTokens+u.OutputTokens > 0 {
		text = fmt.Sprintf(", %d tokens in, %d out", u.InputTokens, u.OutputTokens)
	}
	if u.CostUSD > 0 {
		text += ", " + dollars(u.CostUSD)
	}
	return text
}
