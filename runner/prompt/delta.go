package prompt

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/verdict/display"
)

//go:embed text/delta.txt
var deltaText string

// Delta is what a reviewer is told of accepted work that it is not shown again.
type Delta struct {
	Works         int // separately accepted ranges
	AcceptedBytes int // of their diffs

	Accepted, AcceptedFiles []string // subjects and paths
	Gained, GainedFiles     []string // the same, of what the base gained meanwhile
	// NotApplied lists accepted files that are compared with the base instead.
	NotApplied []string
	// Overlap is what others did meanwhile to the files that accepted work changes.
	Overlap patch.Patch
}

func (f fence) delta(d *Delta) string {
	if d == nil {
		return ""
	}
	// Each list may take about a hundredth of what the first reviews were sent.
	const leastRoom = 400
	room := max(leastRoom*d.Works, d.AcceptedBytes/120)
	text := deltaText
	add := func(intro, name, body string) {
		if body != "" {
			text += intro + f.around(name, body)
		}
	}
	add("\n", "accepted commits and their files", firstLines(d.Accepted, room)+firstPaths(d.AcceptedFiles, room))
	add("\n", "what the base gained meanwhile", firstLines(d.Gained, room)+firstPaths(d.GainedFiles, room))
	add("\nWhat was accepted for these files is not applied. The diff has all that the work now does to them, if anything.\n",
		"files reviewed afresh", strings.Join(names(distinct(d.NotApplied)), "\n"))
	add("\nThe base, or other accepted work, changed these files too. This is context, not under review.\n",
		"changes by others", join(d.Overlap.Files))
	return section("Accepted before", text)
}

func firstPaths(paths []string, room int) string {
	quoted := names(distinct(paths))
	for i := range quoted {
		quoted[i] = "    " + quoted[i]
	}
	return firstLines(quoted, room)
}

// firstLines gives as many lines as fit, and counts the others.
func firstLines(lines []string, room int) string {
	const longest = 120
	lines = distinct(lines)
	var b strings.Builder
	for i, line := range lines {
		if b.Len() >= room {
			fmt.Fprintf(&b, "    and %d more\n", len(lines)-i)
			break
		}
		b.WriteString(display.Clip(patch.Visible(line), longest, "...") + "\n")
	}
	return b.String()
}

// distinct drops repeats and keeps the order.
func distinct(items []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool {
		repeat := seen[item]
		seen[item] = true
		return repeat
	})
}
