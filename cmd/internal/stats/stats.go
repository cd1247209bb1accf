// Package stats adds up what the gate caught in a range of commits, and what that cost.
package stats

import (
	"time"

	"example.com/git-twoengines/verdict/record"
)

// Stats is the whole answer: the totals, and the same for each period.
type Stats struct {
	Repository string    `json:"repository"`
	Branch     string    `json:"branch"`
	Range      string    `json:"range"`
	Since      time.Time `json:"since,omitzero"`
	Totals
	Period  Unit     `json:"period"`
	Periods []Period `json:"periods"` // oldest first, with no gaps
}

// Totals is what happened in some stretch of time.
type Totals struct {
	Landings int `json:"landings"`
	Commits  int `json:"commits"` // that the landings brought

	Rounds    int `json:"rounds"`           // reviews that gave a verdict
	Refused   int `json:"refused_rounds"`   // of those, the ones that required changes
	Rewritten int `json:"rewritten_rounds"` // of those, the ones on commits that were replaced
	Lost      int `json:"lost_rounds"`      // of those, the ones that only a later round's number tells of
	Hearings  int `json:"hearings"`
	NoVerdict int `json:"no_verdict"`

	Findings Findings `json:"findings"`
	Waivers  Waivers  `json:"waivers"`
	Late     int      `json:"late_runs"`
	Flaky    int      `json:"flaky_runs"`

	// The sums of Engines and Builders.
	Calls        int     `json:"calls"`
	InputTokens  int     `json:"input_tokens"`
	CachedTokens int     `json:"cached_tokens"`
	OutputTokens int     `json:"output_tokens"`
	CostUSD      float64 `json:"cost_usd"`

	Engines  []record.Usage `json:"engines"`  // as reviewers
	Builders []record.Usage `json:"builders"` // in fix
}

// Waivers counts waivers by what they are of.
type Waivers struct {
	Total    int `json:"total"`
	Findings int `json:"findings"`
	Review   int `json:"review"`
	Policy   int `json:"policy"`
}

func (w *Waivers) add(of string) {
	w.Total++
	switch of {
	case record.WaiveReview:
		w.Review++
	case record.WaivePolicy:
		w.Policy++
	default:
		w.Findings++
	}
}

// Findings counts findings by how they ended, in all and for each severity.
type Findings struct {
	Endings
	BySeverity map[record.Severity]Endings `json:"by_severity"`
}

// UnknownSeverity is that of a finding of which only the end was kept.
const UnknownSeverity record.Severity = "unknown"

// Endings counts findings by how they ended.
type Endings struct {
	Total     int `json:"total"`
	Fixed     int `json:"fixed"`
	Withdrawn int `json:"withdrawn"`
	Waived    int `json:"waived"`
	Open      int `json:"open"`
	Advisory  int `json:"advisory"`
}

func (e Endings) with(status record.FindingStatus) Endings {
	e.Total++
	switch status {
	case record.FindingFixed:
		e.Fixed++
	case record.FindingWithdrawn:
		e.Withdrawn++
	case record.FindingWaived:
		e.Waived++
	case record.FindingAdvisory:
		e.Advisory++
	default:
		e.Open++
	}
	return e
}

func newTotals() Totals {
	return Totals{
		Findings: Findings{BySeverity: map[record.Severity]Endings{record.Blocker: {}, record.ShouldFix: {}, record.Nit: {}}},
		Engines:  []record.Usage{}, Builders: []record.Usage{},
	}
}

func (t *Totals) addFinding(f record.RoundFinding) {
	severity := f.Severity
	if severity.Rank() < 0 {
		severity = UnknownSeverity
	}
	t.Findings.Endings = t.Findings.with(f.Status)
	t.Findings.BySeverity[severity] = t.Findings.BySeverity[severity].with(f.Status)
}

// spend adds to the sums, and returns byEngine with what was spent.
func (t *Totals) spend(byEngine []record.Usage, spent record.Usage) []record.Usage {
	t.Calls += spent.Calls
	t.InputTokens += spent.InputTokens
	t.CachedTokens += spent.CachedTokens
	t.OutputTokens += spent.OutputTokens
	t.CostUSD += spent.CostUSD
	return record.SumByEngine(byEngine, spent)
}
