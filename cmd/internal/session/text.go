package session

import (
	"fmt"
	"strings"

	"example.com/git-twoengines/verdict/report"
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
	return report.Clip(strings.TrimSpace(text), limit, "...")
}

// badge sums the event up: "Pass", "Findings (2)", "No verdict", "Waived" and so on.
func (e Event) badge() string {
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
