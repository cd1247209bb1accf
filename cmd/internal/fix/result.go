package fix

import (
	"slices"
	"time"

	"example.com/git-twoengines/cmd/internal/land"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/reviewing"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// Stop says why the loop ended.
type Stop string

// The reasons to stop.
const (
	Accepted    Stop = "accepted"
	RoundsUsed  Stop = "rounds"
	NoChange    Stop = "no-change"
	NoProgress  Stop = "no-progress"
	Upheld      Stop = "upheld"
	BudgetSpent Stop = "budget"
	Blocked     Stop = "blocked" // by something that a change of the code cannot mend
)

// Finding is a blocking finding that the loop met, and how it stands at the end.
type Finding struct {
	record.Finding
	Status record.FindingStatus `json:"status"`
}

// Result is the account of a loop.
type Result struct {
	Stopped  Stop             `json:"stopped"`
	Fixer    string           `json:"fixer,omitempty"`
	Rounds   int              `json:"rounds"`
	Decision verdict.Decision `json:"decision"` // on the last commit that was kept
	Findings []Finding        `json:"findings"`
	Failures []pipeline.Job   `json:"failures"` // the tests and checks that still fail
	Commits  []string         `json:"commits"`  // the builder's, oldest first
	// Discarded says why each attempt that was thrown away was.
	Discarded []string `json:"discarded"`

	Branch string `json:"branch"` // empty if HEAD is detached
	Moved  bool   `json:"moved"`
	// KeptAt is the ref that holds the commits if the branch could not take them, and Why says why not.
	KeptAt string `json:"kept_at,omitempty"`
	Why    string `json:"why,omitempty"`
	// Rebased means that the work went on from the rebased form, which a landing refused.
	Rebased bool `json:"rebased,omitempty"`

	Took  time.Duration  `json:"took_ns"`
	Costs []record.Usage `json:"costs"`
	Land  *land.Result   `json:"land,omitempty"`
}

func (r *Result) spent() (dollars float64) {
	for _, usage := range r.Costs {
		dollars += usage.CostUSD
	}
	return dollars
}

func (r *Result) pay(spent ...record.Usage) { r.Costs = record.SumByEngine(r.Costs, spent...) }

// noteReview enters a review's cost, and the findings that it found fixed, in the account.
func (r *Result) noteReview(review reviewing.Result) {
	r.pay(review.Details.Usage...)
	for _, outcome := range review.Findings {
		if outcome.Status == verdict.Fixed {
			r.noteFinding(outcome.Finding, record.FindingFixed)
		}
	}
}

func (r *Result) noteFinding(finding record.Finding, status record.FindingStatus) {
	at := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Key == finding.Key })
	if at < 0 {
		r.Findings = append(r.Findings, Finding{finding, status})
		return
	}
	r.Findings[at] = Finding{finding, status}
}

// followedBy is the account of two loops on one branch.
func (r *Result) followedBy(next Result) Result {
	next.Branch, next.Rounds, next.Rebased = r.Branch, r.Rounds+next.Rounds, true
	next.Findings, next.Discarded = append(r.Findings, next.Findings...), append(r.Discarded, next.Discarded...)
	next.Costs = record.SumByEngine(r.Costs, next.Costs...)
	if len(next.Commits) == 0 {
		next.Commits, next.Moved, next.KeptAt, next.Why = r.Commits, r.Moved, r.KeptAt, r.Why
		return next
	}
	next.Commits, next.Why = append(r.Commits, next.Commits...), "the last commits are on top of its rebased form"
	return next
}
