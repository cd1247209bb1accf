// Package display turns values into text that is safe and plain to show.
package display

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

// Unsafe reports whether a terminal would act on the character instead of showing it.
func Unsafe(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func escape(text, allowed string) string {
	text = strings.ToValidUTF8(text, string(utf8.RuneError))
	if !strings.ContainsFunc(text, Unsafe) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if Unsafe(r) && !strings.ContainsRune(allowed, r) {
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

// ShellWord quotes text for a command line.
func ShellWord(text string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./@+~"
	if text != "" && text[0] != '~' && strings.Trim(text, safe) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Span names the range base..commit.
func Span(base, commit string) string {
	if base == "" {
		return "all of " + record.Short(commit)
	}
	return record.Short(base) + ".." + record.Short(commit)
}

// Tag says which engines raised a finding, and ends in a space: [BOTH], [CODEX] or [CLAUDE].
// It is empty unless two engines reviewed, which the caller may know or the finding may show.
func Tag(f record.Finding, dual bool) string {
	switch {
	case len(f.RaisedBy) > 1:
		return "[BOTH] "
	case dual || f.ConfirmedBy != "" || f.DisputedBy != "":
		return "[" + strings.ToUpper(strings.Join(f.RaisedBy, "")) + "] "
	}
	return ""
}

// Title is the finding's title, or says why this clone has none.
func Title(f record.Finding) string {
	if f.Title == "" {
		return "(its text is only in the clone of whoever ran the review)"
	}
	return f.Title
}

// Place gives a finding's file and line, or "".
func Place(f record.Finding) string {
	if f.File != "" && f.Line > 0 {
		return fmt.Sprintf("%s:%d", f.File, f.Line)
	}
	return f.File
}

// Spent continues a line with the tokens and dollars that an engine reported, if any.
func Spent(u record.Usage) (text string) {
	if u.InputTokens+u.OutputTokens > 0 {
		text = fmt.Sprintf(", %d tokens in, %d out", u.InputTokens, u.OutputTokens)
	}
	if u.CostUSD > 0 {
		text += ", " + Dollars(u.CostUSD)
	}
	return text
}

// Dollars gives a cost.
func Dollars(usd float64) string {
	if usd == 0 {
		return Unreported
	}
	return fmt.Sprintf("$%.4f", usd)
}

// Unreported stands for a figure that an engine does not give, which is not zero.
const Unreported = "–"
