package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
)

// Located is a finding and the commit it was raised on.
type Located struct {
	FindingReport
	Commit string
}

// Findings lists each finding once, as the newest commit that carries it has it.
func (d RangeReport) Findings() []Located {
	var all []Located
	type identity struct {
		key, file string
		status    FindingStatus
	}
	seen := map[identity]bool{}
	for _, c := range d.Commits {
		for _, round := range slices.Backward(c.Rounds) {
			for _, f := range round.Findings {
				id := identity{f.Key, f.File, f.Status}
				if !seen[id] {
					seen[id] = true
					all = append(all, Located{f, c.Commit})
				}
			}
		}
	}
	return all
}

// Uncovered counts the commits that no landing vouches for.
func (d RangeReport) Uncovered() (n int) {
	for _, c := range d.Commits {
		if c.Cover == verdict.Uncovered {
			n++
		}
	}
	return n
}

// Headline answers the first question: is everything covered?
func (d RangeReport) Headline() string {
	n := d.Uncovered()
	if n > 0 {
		return fmt.Sprintf("%d of %s uncovered", n, display.Count(len(d.Commits), "commit"))
	}
	headline := display.Count(len(d.Commits), "commit") + " covered"
	if slices.ContainsFunc(d.Commits, func(c CommitReport) bool { return c.Cover == verdict.Late }) {
		headline += ", some late"
	}
	if slices.ContainsFunc(d.Commits, func(c CommitReport) bool { return len(c.Waivers) > 0 }) {
		headline += ", with waivers"
	}
	return headline
}

// Tally counts the findings by status, such as "1 open, 2 fixed".
func (d RangeReport) Tally() string {
	counts := map[FindingStatus]int{}
	listed := map[string]bool{}
	for _, f := range d.Findings() {
		counts[f.Status]++
		listed[f.Key] = true
	}
	for _, c := range d.Commits {
		for _, round := range c.Others {
			for _, f := range round.Raised {
				if !listed[f.Key] {
					counts[FindingStatus(f.Status)]++
				}
			}
		}
	}
	var parts []string
	for _, status := range []FindingStatus{StillOpen, Waived, Withdrawn, Fixed, Advisory} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}
