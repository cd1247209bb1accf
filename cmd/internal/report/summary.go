package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// Located is a finding and the commit it was raised on.
type Located struct {
	Exhibit
	Commit string
}

// Findings lists each finding once, as the newest commit that carries it has it.
func (d Dossier) Findings() []Located {
	var all []Located
	type identity struct {
		key, file string
		fate      Fate
	}
	seen := map[identity]bool{}
	for _, c := range d.Commits {
		for _, round := range slices.Backward(c.Rounds) {
			for _, f := range round.Findings {
				if id := (identity{f.Key, f.File, f.Fate}); !seen[id] {
					seen[id] = true
					all = append(all, Located{f, c.Commit})
				}
			}
		}
	}
	return all
}

// Uncovered counts the commits that no landing vouches for.
func (d Dossier) Uncovered() (n int) {
	for _, c := range d.Commits {
		if c.Cover == verdict.Uncovered {
			n++
		}
	}
	return n
}

// Headline answers the first question: is everything covered?
func (d Dossier) Headline() string {
	if n := d.Uncovered(); n > 0 {
		return fmt.Sprintf("%d of %s uncovered", n, display.Count(len(d.Commits), "commit"))
	}
	headline := display.Count(len(d.Commits), "commit") + " covered"
	if slices.ContainsFunc(d.Commits, func(c Chapter) bool { return len(c.Waivers) > 0 }) {
		headline += ", with waivers"
	}
	return headline
}

// Tally counts the findings by fate, such as "1 open, 2 fixed".
func (d Dossier) Tally() string {
	counts := map[Fate]int{}
	for _, f := range d.Findings() {
		counts[f.Fate]++
	}
	var parts []string
	for _, fate := range []Fate{Open, Waived, Fixed, Advisory} {
		if counts[fate] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[fate], fate))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}

// Standing says in words what vouches for the commit.
func (e Entry) Standing() string {
	switch e.Cover {
	case verdict.Landing:
		return "gated"
	case verdict.Covered:
		return "covered by " + record.Short(e.Landing)
	case verdict.ForgeMerge:
		return "forge merge of " + record.Short(e.Landing)
	default:
		return string(e.Cover)
	}
}

func tokens(n int) string {
	if n == 0 {
		return display.Unreported
	}
	return fmt.Sprint(n)
}

func when(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 MST") }
