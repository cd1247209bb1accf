package verdict

import (
	"cmp"
	"slices"

	"example.com/git-twoengines/verdict/record"
)

// WorkHistory is all the rounds of some work, how each finding ended, and what it all cost.
type WorkHistory struct {
	Rounds   []PastRound    `json:"rounds"`
	Findings []Ending       `json:"findings"`
	Costs    []record.Usage `json:"costs"` // by engine
}

// HistoryOf tells the history of the work that a decision is about. The decision has the last word on each finding.
func HistoryOf(h History, d Decision) WorkHistory {
	rounds := Rounds(h, append(CommitIDs(d.Covers), d.Commit)...)
	costs := []record.Usage{}
	for _, round := range rounds {
		costs = record.SumByEngine(costs, round.Usage...)
	}
	findings := endings(rounds, slices.Concat(d.Findings, d.Withdrawn))
	return WorkHistory{Rounds: orEmpty(rounds), Findings: findings, Costs: costs}
}

// Ending is a finding over all the rounds of its work.
type Ending struct {
	record.RoundFinding // with its last status
	// Raised is the id of the round that first raised it. With Key, this tells it from all others.
	Raised string `json:"raised_in"`
	Round  int    `json:"round"` // that round's number
}

// endings says how each finding of the rounds ended, in the order in which they were raised.
func endings(rounds []PastRound, standing []Standing) []Ending {
	endings := []Ending{}
	at := map[string]int{}
	for _, round := range rounds {
		for _, f := range round.Findings {
			i, known := at[f.Key]
			switch {
			case known && (endings[i].Status != record.FindingFixed || f.Status == record.FindingFixed):
				endings[i].Status, endings[i].Title = f.Status, cmp.Or(endings[i].Title, f.Title)
			case f.Severity != "":
				at[f.Key], endings = len(endings), append(endings, Ending{f, round.ID, round.Number})
			}
		}
	}
	for _, s := range standing {
		i, known := at[s.Key]
		if known {
			endings[i].Status = s.Status()
		}
	}
	return endings
}

// Status says in a word where the finding stands.
func (s Standing) Status() record.FindingStatus {
	switch {
	case s.Waiver != nil:
		return record.FindingWaived
	case s.Withdrawn:
		return record.FindingWithdrawn
	}
	return record.FindingOpen
}
