// Package summary words a commit's records as a few sentences for git log.
// It says what was recorded. Whether that counts is for verdict.Decide alone.
package summary

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// columns leaves room for git's indent in a line of 100.
const columns = 96

// Of returns a line for the tests and checks, one for the review, and one for each finding
// and waiver. In a line, bad news comes first, so that cutting it short never hides any.
func Of(commit string, note record.Note) string {
	records := standing(commit, note.Records)
	var lines []string
	if len(note.Unreadable) > 0 {
		lines = append(lines, "Some evidence cannot be read; see git twoengines show "+record.Short(commit)+".")
	}
	lines = append(lines, runs(records), reviews(records))
	lines = append(lines, findings(records)...)
	lines = append(lines, waivers(records)...)
	var text strings.Builder
	for _, line := range lines {
		if line != "" {
			text.WriteString(fit(line) + "\n")
		}
	}
	return text.String()
}

// standing lists the commit's own records that no other has superseded, oldest first.
// A withdrawal takes away only what is favourable.
func standing(commit string, all []record.Record) []record.Record {
	replaced, withdrawn := map[string]bool{}, map[string]bool{}
	for _, r := range all {
		for _, id := range r.Replaces {
			withdrawn[id] = true
			replaced[id] = replaced[id] || r.Result != record.Withdrawn
		}
	}
	records := slices.DeleteFunc(slices.Clone(all), func(r record.Record) bool {
		revoked := r.Waiver != nil && replaced[r.Waiver.Origin]
		return r.Commit != commit || replaced[r.ID] || withdrawn[r.ID] && r.Favourable() || revoked
	})
	slices.SortStableFunc(records, func(a, b record.Record) int { return a.Time.Compare(b.Time) })
	return records
}

// newest keeps the last record of a kind and result under each name.
func newest(records []record.Record, kind record.Kind, result record.Result, name func(record.Record) string) []record.Record {
	var found []record.Record
	places := map[string]int{}
	for _, r := range records {
		if r.Kind != kind || result != "" && r.Result != result {
			continue
		}
		if at, seen := places[name(r)]; seen {
			found[at] = r
		} else {
			places[name(r)] = len(found)
			found = append(found, r)
		}
	}
	return found
}

const lateMark = "Run late, after it landed."

func isLate(records []record.Record) bool {
	return slices.ContainsFunc(records, func(r record.Record) bool { return r.Late })
}

// sentence ends a statement, with words that a person or model wrote if there are any.
func sentence(statement, words string) string {
	words = strings.Join(strings.Fields(words), " ")
	if words == "" {
		return statement + "."
	}
	return fmt.Sprintf("%s: %s", statement, words)
}

func list(names []string) string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// fit makes a line safe, since git prints a note as it is, and cuts it to the columns.
func fit(line string) string {
	const more = "..."
	line = display.Line(line)
	used, cut := 0, 0
	for at, r := range line {
		if used <= columns-len(more) {
			cut = at
		}
		used++
		kind := width.LookupRune(r).Kind()
		if kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			used++
		}
		if used > columns {
			return line[:cut] + more
		}
	}
	return line
}
