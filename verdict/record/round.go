package record

import (
	"strings"
	"time"
)

// Round is what a report needs of one time that engines were asked about some work.
// A review's own record says all this. A round record says it of a hearing, of a
// review that gave no verdict, or of an earlier round on a commit that was rewritten.
type Round struct {
	ID       string         `json:"id"`     // of the record that first told of it
	Commit   string         `json:"commit"` // which may be gone
	Base     string         `json:"base,omitempty"`
	Time     time.Time      `json:"time"`
	Number   int            `json:"round"` // a hearing has that of the review before it
	Stalled  int            `json:"-"`
	Outcome  RoundOutcome   `json:"outcome"`
	Engines  []string       `json:"engines"`
	Builders []string       `json:"builders,omitempty"`
	Findings []RoundFinding `json:"findings"`
	Took     time.Duration  `json:"took_ns"`
	Usage    []Usage        `json:"usage"`
	FixCosts []FixCost      `json:"fix_costs,omitempty"`
	Previous []string       `json:"previous,omitempty"` // the Ref of each round that it follows
	Files    string         `json:"-"`                  // the work.Outline of what it was asked about
}

// The results of a round record.
const (
	Earlier Result = "EARLIER" // it repeats a round of another commit
	Extra   Result = "EXTRA"   // it is a round of this commit
)

// RoundOutcome says how a round ended. It is history, and never counts as a verdict.
type RoundOutcome string

// The outcomes of a round.
const (
	RoundAccepted  RoundOutcome = "accepted"
	RoundRefused   RoundOutcome = "changes-required"
	RoundHearing   RoundOutcome = "hearing"
	RoundNoVerdict RoundOutcome = "no-verdict"
)

// RoundFinding is a finding as a round left it.
type RoundFinding struct {
	Key      string        `json:"id"`
	Severity Severity      `json:"severity,omitempty"`
	Status   FindingStatus `json:"status"`
	Title    string        `json:"title,omitempty"` // empty where this clone lacks the words
}

// FindingStatus says what has become of a finding.
type FindingStatus string

// The statuses of a finding.
const (
	FindingOpen      FindingStatus = "open"
	FindingFixed     FindingStatus = "fixed"
	FindingWithdrawn FindingStatus = "withdrawn"
	FindingWaived    FindingStatus = "waived"
	FindingAdvisory  FindingStatus = "advisory" // it never blocked
)

// IsReview reports whether the round gave a verdict.
func (r Round) IsReview() bool { return r.Outcome == RoundAccepted || r.Outcome == RoundRefused }

// Ref names the round and where to find it.
func (r Round) Ref() string { return r.ID + "@" + r.Commit }

// ParseRef takes a Ref apart.
func ParseRef(ref string) (id, commit string, ok bool) {
	id, commit, _ = strings.Cut(ref, "@")
	return id, commit, isObjectID(commit)
}

func (r *Round) fields(c codec) {
	c.number("number", &r.Number)
	c.text("outcome", (*string)(&r.Outcome))
	c.list("engine", &r.Engines)
	c.list("builder", &r.Builders)
	r.findingFields(c)
	c.duration("took", &r.Took)
	for _, engine := range r.Engines {
		usageOf(&r.Usage, engine).fields(c)
	}
	at := ""
	if !r.Time.IsZero() {
		at = r.Time.UTC().Format(timeLayout)
	}
	c.text("at", &at)
	r.Time, _ = time.Parse(timeLayout, at) // only for people
	c.text("of", &r.ID)
	c.text("on", &r.Commit)
	c.text("from", &r.Base)
	c.list("previous", &r.Previous)
	c.text("files", &r.Files)
	fixCostFields(c, &r.FixCosts)
}

// findingFields stores the titles in a list of their own, since only they are words.
func (r *Round) findingFields(c codec) {
	var findings, titles []string
	for _, f := range r.Findings {
		findings, titles = append(findings, f.Key+":"+string(f.Severity)+":"+string(f.Status)), append(titles, f.Title)
	}
	c.list("finding", &findings)
	c.words().list("title", &titles)
	r.Findings = make([]RoundFinding, len(findings))
	for i, text := range findings {
		var parts [3]string
		copy(parts[:], strings.Split(text, ":"))
		r.Findings[i] = RoundFinding{Key: parts[0], Severity: Severity(parts[1]), Status: FindingStatus(parts[2])}
		if i < len(titles) {
			r.Findings[i].Title = titles[i]
		}
	}
}
