package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

func reviews(records []record.Record) string {
	byEngines := func(r record.Record) string { return list(r.Review.Engines) }
	statement := "Changes required"
	verdicts := newest(records, record.KindReview, record.ChangesRequired, byEngines)
	if len(verdicts) == 0 {
		statement = "Accepted"
		verdicts = newest(records, record.KindReview, record.Accept, byEngines)
	}
	if len(verdicts) == 0 {
		return ""
	}
	var engines []string
	for _, r := range verdicts {
		engines = append(engines, r.Review.Engines...)
	}
	if isLate(verdicts) {
		statement = lateMark + " " + statement
	}
	last := verdicts[len(verdicts)-1].Review
	if last.NothingReviewed {
		return "Not reviewed, since the policy excludes every changed file."
	}
	statement += " by " + list(engines)
	if last.Round > 1 {
		statement += fmt.Sprintf(" in round %d", last.Round)
	}
	if len(last.FromCommits) > 0 {
		statement += " (delta review)"
	}
	if len(last.Builders) > 0 && !slices.Contains(last.Builders, record.UnknownBuilder) {
		statement += ", built by " + list(last.Builders)
	}
	return sentence(statement, last.Summary)
}

func findings(records []record.Record) []string {
	raised := newest(records, record.KindFinding, "", func(r record.Record) string { return r.Finding.Key })
	slices.SortStableFunc(raised, func(a, b record.Record) int {
		return cmp.Compare(a.Finding.Severity.Rank(), b.Finding.Severity.Rank())
	})
	var lines []string
	for _, r := range raised {
		f := *r.Finding
		statement := fmt.Sprintf("Finding %s (%s)", f.Key, f.Severity)
		if f.File == record.MessageFile {
			statement += " in a commit message"
		} else if f.File != "" {
			statement += " in " + display.Place(f)
		}
		lines = append(lines, sentence(statement, wordsOf(r, f.Title)))
	}
	return lines
}

func waivers(records []record.Record) []string {
	var lines []string
	for _, r := range newest(records, record.KindWaiver, record.Waived, func(r record.Record) string { return r.Waiver.Of }) {
		what := "finding " + r.Waiver.Of
		if r.Waiver.Of == record.WaivePolicy || r.Waiver.Of == record.WaiveReview {
			what = "the " + r.Waiver.Of
		}
		name, _, _ := strings.Cut(r.Waiver.Who, " <")
		lines = append(lines, sentence(name+" waived "+what, wordsOf(r, r.Waiver.Reason)))
	}
	return lines
}

func wordsOf(r record.Record, words string) string {
	if r.Wordless {
		return "the text has not been shared."
	}
	return words
}
