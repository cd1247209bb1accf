package display

import (
	"strings"

	"example.com/git-twoengines/verdict/record"
)

// InPlaceOf names the engines that a review's fallback took over from, after a space, or is empty.
func InPlaceOf(r record.Review) string {
	if len(r.FallbackFrom) == 0 {
		return ""
	}
	return " in place of " + strings.Join(r.FallbackFrom, " and ")
}
