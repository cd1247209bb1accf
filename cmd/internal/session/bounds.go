package session

import (
	"strings"

	"example.com/git-twoengines/verdict/display"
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
	return display.Clip(strings.TrimSpace(text), limit, "...")
}
