package summary

import (
	"fmt"
	"slices"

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
