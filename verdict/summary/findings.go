package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// findings gives each finding one line, with its reply or rulings in it.
func findings(records []record.Record) []string {
	raised := newest(records, record.KindFinding, "", func(r record.Record) string { return r.Finding.Key })
	slices.SortStableFunc(raised, func(a, b record.Record) int {
		return cmp.Compare(a.Finding.Severity.Rank(), b.Finding.Severity.Rank())
	})
	answers := slices.Concat(
		newest(records, record.KindRuling, "", func(r record.Record) string { return r.About() + " " + r.Ruling.Engine }),
		newest(records, record.KindReply, "", record.Record.About))
	remarks := map[string][]string{}
	for _, r := range answers {
		remarks[r.About()] = append(remarks[r.About()], remark(r))
	}
	var lines []string
	for _, r := range raised {
		f := *r.Finding
		statement := heading(f.Key, append([]string{string(f.Severity)}, remarks[f.Key]...))
		delete(remarks, f.Key)
		if f.File == record.MessageFile {
			statement += " in a commit message"
		} else if f.File != "" {
			statement += " in " + display.Place(f)
		}
		lines = append(lines, sentence(statement, wordsOf(r, f.Title)))
	}
	// These were raised on an earlier commit.
	for _, r := range answers {
		if len(remarks[r.About()]) > 0 {
			lines = append(lines, sentence(heading(r.About(), remarks[r.About()]), wordsOf(r, reasonOf(r))))
			delete(remarks, r.About())
		}
	}
	return lines
}

func heading(key string, remarks []string) string {
	return fmt.Sprintf("Finding %s (%s)", key, strings.Join(remarks, ", "))
}

func remark(answer record.Record) string {
	switch {
	case answer.Reply != nil:
		return "answered by " + nameOf(answer.By)
	case answer.Result == record.Fixed:
		return "found fixed by " + answer.Ruling.Engine
	}
	return strings.ToLower(string(answer.Result)) + " by " + answer.Ruling.Engine
}

func reasonOf(answer record.Record) string {
	if answer.Reply != nil {
		return answer.Reply.Reason
	}
	return answer.Ruling.Reason
}

func nameOf(identity string) string {
	name, _, _ := strings.Cut(identity, " <")
	return name
}

func waivers(records []record.Record) []string {
	var lines []string
	for _, r := range newest(records, record.KindWaiver, record.Waived, func(r record.Record) string { return r.Waiver.Of }) {
		what := "finding " + r.Waiver.Of
		if r.Waiver.Of == record.WaivePolicy || r.Waiver.Of == record.WaiveReview {
			what = "the " + r.Waiver.Of
		}
		lines = append(lines, sentence(nameOf(r.Waiver.Who)+" waived "+what, wordsOf(r, r.Waiver.Reason)))
	}
	return lines
}

func wordsOf(r record.Record, words string) string {
	if r.Wordless {
		return "the text has not been shared."
	}
	return words
}
