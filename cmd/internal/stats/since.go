package stats

import (
	"strconv"
	"strings"
	"time"

	"example.com/git-twoengines/verdict/hint"
)

// ParseSince reads a date or an age; "" is the zero time. Git's own parser
// is no help here: it takes any text, and reads a typing error as some date.
func ParseSince(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return time.Time{}, nil
	}
	const toMinute = "2006-01-02 15:04"
	for _, layout := range []string{time.DateOnly, toMinute, time.DateTime, time.DateTime + " -0700", "2006-01-02T15:04:05", time.RFC3339} {
		if t, err := time.Parse(layout, text); err == nil {
			return t.UTC(), nil
		}
	}
	t, ok := parseAge(strings.ToLower(text), now.UTC().Truncate(time.Second))
	if !ok {
		return t, hint.Errorf("cannot read --since %q", text).
			Next("Give a date such as 2026-01-31, or an age such as '2 weeks ago' or 30d")
	}
	return t, nil
}

func parseAge(text string, now time.Time) (t time.Time, ok bool) {
	switch text {
	case "today":
		return Day.start(now), true
	case "yesterday":
		return Day.start(now).AddDate(0, 0, -1), true
	}
	unit := strings.TrimLeft(text, "0123456789")
	count, err := strconv.ParseUint(strings.TrimSuffix(text, unit), 10, 16)
	if err != nil {
		return t, false
	}
	n := int(count)
	unit = strings.Trim(strings.TrimSuffix(unit, "ago"), " .")
	switch strings.TrimSuffix(unit, "s") {
	case "minute":
		return now.Add(-time.Duration(n) * time.Minute), true
	case "h", "hour":
		return now.Add(-time.Duration(n) * time.Hour), true
	case "d", "day":
		return now.AddDate(0, 0, -n), true
	case "w", "week":
		return now.AddDate(0, 0, -7*n), true
	case "month":
		return now.AddDate(0, -n, 0), true
	case "y", "year":
		return now.AddDate(-n, 0, 0), true
	}
	return t, false
}
