package audit

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"example.com/git-twoengines/cmd/internal/stats"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// RangeReport is all the evidence on a range: the one view behind every format of `report`.
type RangeReport struct {
	Range    string         `json:"range"`
	Target   string         `json:"target"`
	Commits  []CommitReport `json:"commits"` // children before parents
	Costs    []record.Usage `json:"costs"`   // by engine
	Stats    stats.Stats    `json:"stats"`
	Sessions []Timeline     `json:"sessions"`

	listed map[string]bool // the ids of the rounds in Commits
}

// CommitReport is one commit and what is recorded on it, oldest first.
type CommitReport struct {
	Entry
	Runs       []record.Record     `json:"runs"`
	Rounds     []ReviewRound       `json:"rounds"`
	Others     []OtherRound        `json:"other_rounds"`
	Decisions  []record.Record     `json:"waiver_records"` // revoked ones too
	Unreadable []record.Unreadable `json:"unreadable"`
}

// ReviewRound is a review and its findings.
type ReviewRound struct {
	Record   *record.Record  `json:"review"`            // nil for the findings of a review that gave no verdict
	Hearing  bool            `json:"hearing,omitempty"` // or of a hearing
	Replaced bool            `json:"replaced"`
	Findings []FindingReport `json:"findings"`
}

// OtherRound is a round that has no review on its commit: a hearing, one that
// gave no verdict, or an earlier round of the same work before it was rewritten.
type OtherRound struct {
	verdict.PastRound
	Raised []verdict.Ending `json:"raised"` // the findings that it was the first to raise
}

// FindingStatus is what has become of a finding.
type FindingStatus string

// The status of a finding.
const (
	StillOpen FindingStatus = "open"
	Fixed     FindingStatus = "fixed"
	Withdrawn FindingStatus = "withdrawn"
	Waived    FindingStatus = "waived"
	Advisory  FindingStatus = "advisory" // it never blocked
)

// FindingReport is a finding, what became of it and the lines it is about.
type FindingReport struct {
	record.Finding
	Status  FindingStatus   `json:"status"`
	Waiver  *record.Waiver  `json:"waiver,omitempty"`
	Reply   *record.Record  `json:"reply,omitempty"` // not yet heard
	Rulings []record.Record `json:"rulings,omitempty"`
	Source  []SourceLine    `json:"source"`
}

// SourceLine is a line of a file as the reviewed commit has it.
type SourceLine struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

// Timeline is an agent session's work on the range.
type Timeline struct {
	ID      string    `json:"id"`
	Builder string    `json:"builder"`
	Started time.Time `json:"started"`
	Events  []Event   `json:"events"`
}

// Event is one event of a session.
type Event struct {
	Time     time.Time `json:"time"`
	Kind     string    `json:"kind"`
	Outcome  string    `json:"outcome,omitempty"`
	Commit   string    `json:"commit,omitempty"`
	Subject  string    `json:"subject,omitempty"`
	Note     string    `json:"note,omitempty"`
	Findings []string  `json:"findings,omitempty"`
}

// NewCommitReport sorts a commit's note into runs, rounds and waivers. finding completes each finding.
func NewCommitReport(entry Entry, note record.Note, finding func(record.Finding) FindingReport) CommitReport {
	c := CommitReport{
		Entry: entry, Runs: []record.Record{}, Rounds: []ReviewRound{}, Decisions: []record.Record{},
		Unreadable: append([]record.Unreadable{}, note.Unreadable...),
	}
	records := slices.SortedStableFunc(slices.Values(note.Records), func(a, b record.Record) int { return a.Time.Compare(b.Time) })
	roundOf, replaced := map[string]int{}, map[string]bool{}
	for _, r := range records {
		for _, id := range r.Replaces {
			replaced[id] = true
		}
	}
	for i, r := range records {
		switch {
		case r.Run != nil:
			c.Runs = append(c.Runs, r)
		case r.Waiver != nil:
			c.Decisions = append(c.Decisions, r)
		case r.Review != nil && r.Result != record.Withdrawn:
			for _, id := range r.Review.Findings {
				roundOf[id] = len(c.Rounds)
			}
			c.Rounds = append(c.Rounds, ReviewRound{Record: &records[i], Replaced: replaced[r.ID], Findings: []FindingReport{}})
		}
	}
	reviewed := map[string]bool{}
	for _, r := range records {
		_, named := roundOf[r.ID]
		if named && r.Finding != nil {
			reviewed[r.Finding.Key] = true
		}
	}
	heard := slices.ContainsFunc(records, func(r record.Record) bool {
		return r.Result == record.Extra && r.Round.Outcome == record.RoundHearing
	})
	unfinished := len(c.Rounds)
	for _, r := range records {
		if r.Finding == nil {
			continue
		}
		at, named := roundOf[r.ID]
		if !named && heard && reviewed[r.Finding.Key] {
			continue // a hearing restated it
		}
		if !named {
			at = unfinished
			if at == len(c.Rounds) {
				c.Rounds = append(c.Rounds, ReviewRound{Hearing: heard})
			}
		}
		c.Rounds[at].Findings = append(c.Rounds[at].Findings, finding(*r.Finding))
	}
	for _, round := range c.Rounds {
		slices.SortStableFunc(round.Findings, func(a, b FindingReport) int { return cmp.Compare(a.Severity.Rank(), b.Severity.Rank()) })
	}
	return c
}

// Add appends a commit. Of the rounds that its note tells of, it lists those that no other commit has.
func (d *RangeReport) Add(c CommitReport, rounds []verdict.PastRound, endings map[string][]verdict.Ending) {
	if d.listed == nil {
		d.listed = map[string]bool{}
	}
	c.Others = []OtherRound{}
	for _, round := range rounds {
		if d.listed[round.ID] {
			continue
		}
		d.listed[round.ID] = true
		if round.Rewritten || !round.IsReview() {
			c.Others = append(c.Others, OtherRound{round, append([]verdict.Ending{}, endings[round.ID]...)})
		}
	}
	slices.SortFunc(c.Others, func(a, b OtherRound) int { return verdict.CompareRounds(a.PastRound, b.PastRound) })
	d.Commits = append(d.Commits, c)
}

// Excerpt returns the lines around one line of a text file, or none if it has no such line.
func Excerpt(file []byte, line int) []SourceLine {
	const around, longest = 3, 240
	excerpt := []SourceLine{}
	number := 0
	for text := range bytes.Lines(bytes.TrimPrefix(file, []byte("\ufeff"))) {
		number++
		if number-around > line {
			break
		} else if number+around < line {
			continue
		}
		text = bytes.TrimRight(text, "\r\n")
		excerpt = append(excerpt, SourceLine{Number: number, Text: display.Clip(string(text), longest, " [cut]")})
	}
	if line < 1 || number < line {
		return excerpt[:0]
	}
	return excerpt
}
