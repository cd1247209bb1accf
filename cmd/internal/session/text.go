package session

import (
	"fmt"
	"strings"
)

// The bounds of what is kept.
const (
	maxSessions = 100
	maxEvents   = 200
	maxFindings = 20
	maxAsked    = 10
	maxLine     = 200
	maxText     = 1000
)

// Shorten cuts text to about limit bytes, and shows that it did.
func Shorten(text string, limit int) string {
	if text = strings.TrimSpace(text); len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "..."
}

// Badge sums the event up: "Pass", "Findings (2)", "No verdict", "Waived" and so on.
func (e Event) Badge() string {
	switch {
	case e.Outcome == Pass:
		return "Pass"
	case e.Outcome == Findings:
		return fmt.Sprintf("Findings (%d)", e.Blocking)
	case e.Outcome == NoVerdict:
		return "No verdict"
	case e.Kind == Waiver:
		return "Waived"
	case e.Kind == Stop:
		return "Sent back"
	}
	return "Written"
}
