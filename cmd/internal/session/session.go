// Package session keeps what happened in challenger sessions, and the things
// that they proposed to remember. All of it is local to one clone: it lives in
// the common git directory, is bounded, and is never evidence.
//
// Its text comes from commits and models, so escape it before printing.
package session

import (
	"time"

	"example.com/git-twoengines/verdict/loop"
	"example.com/git-twoengines/verdict/record"
)

// Session is one conversation with a builder.
type Session struct {
	ID       string    `json:"id"`     // the agent's own
	Engine   string    `json:"engine"` // the builder
	Mode     loop.Mode `json:"mode"`
	Worktree string    `json:"worktree"`
	Branch   string    `json:"branch"` // the latest one worked on; empty if detached
	Started  time.Time `json:"started"`
	Ended    time.Time `json:"ended,omitzero"`
	Asked    []string  `json:"asked"`  // the person's first prompts, shortened
	Events   []Event   `json:"events"` // the timeline, oldest first
	Dropped  int       `json:"dropped,omitempty"`
	Summary  string    `json:"summary,omitempty"` // written by a model
	// Usage totals the reviews and the summary, by engine. The builder's own is not known.
	Usage []record.Usage `json:"usage"`
}

// Kind says what an event is.
type Kind string

// The kinds of event.
const (
	Plan    Kind = "plan"
	Commit  Kind = "commit"
	Waiver  Kind = "waiver"
	Stop    Kind = "stop" // the builder was kept from stopping
	Summary Kind = "summary"
)

// Outcome is how a review ended.
type Outcome string

// The outcomes.
const (
	Pass      Outcome = "pass"
	Findings  Outcome = "findings"
	NoVerdict Outcome = "no verdict"
)

// Event is one entry of a timeline.
type Event struct {
	Time     time.Time      `json:"time"`
	Kind     Kind           `json:"kind"`
	Outcome  Outcome        `json:"outcome,omitempty"` // plans, commits, and a summary that failed
	Branch   string         `json:"branch,omitempty"`
	Commit   string         `json:"commit,omitempty"`
	Subject  string         `json:"subject,omitempty"` // the commit's or plan's first line
	Round    int            `json:"round,omitempty"`
	Blocking int            `json:"blocking"`
	Findings []Finding      `json:"findings,omitempty"`
	Note     string         `json:"note,omitempty"` // a waiver's reason, or why there is no verdict
	Usage    []record.Usage `json:"usage,omitempty"`
}

// Finding names a finding; the commit's evidence holds the rest.
type Finding struct {
	ID       string          `json:"id"`
	Severity record.Severity `json:"severity,omitempty"`
	Place    string          `json:"place,omitempty"`
	Title    string          `json:"title,omitempty"`
}

// Add puts an event on the timeline, shortened to the bounds.
func (s *Session) Add(e Event) {
	e.Time, e.Subject, e.Note = time.Now(), Shorten(e.Subject, maxLine), Shorten(e.Note, maxText)
	e.Findings = e.Findings[:min(len(e.Findings), maxFindings)]
	for i, f := range e.Findings {
		e.Findings[i].Place, e.Findings[i].Title = Shorten(f.Place, maxLine), Shorten(f.Title, maxLine)
	}
	for _, u := range e.Usage {
		s.Usage = record.AddUsage(s.Usage, u)
	}
	if e.Branch != "" {
		s.Branch = e.Branch
	}
	s.Events = append(s.Events, e)
	if len(s.Events) > maxEvents {
		s.Events, s.Dropped = s.Events[1:], s.Dropped+1
	}
}

// Ask notes what the person asked for, while there is room.
func (s *Session) Ask(prompt string) {
	if len(s.Asked) < maxAsked {
		s.Asked = append(s.Asked, Shorten(prompt, maxText))
	}
}

// CostUSD is what the reviews and the summary cost, as far as the CLIs say.
func (s Session) CostUSD() (total float64) {
	for _, u := range s.Usage {
		total += u.CostUSD
	}
	return total
}
