package verdict

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/record"
)

const keyLength = 8

// Status says how a finding relates to the earlier rounds.
type Status string

// The statuses of a finding after a review.
const (
	New       Status = "new"
	StillOpen Status = "still open"
	Fixed     Status = "fixed"
	Waived    Status = "waived"
)

// Outcome is a finding after a review.
type Outcome struct {
	record.Finding
	Status Status `json:"status"`
	// Unanswered means the review did not raise it, but it stands because the content is the same.
	Unanswered bool           `json:"unanswered,omitempty"`
	Waiver     *record.Record `json:"waiver,omitempty"`
}

// Round is one review set against the ones before it.
type Round struct {
	Number   int       `json:"round"`
	Stalled  int       `json:"stalled"`
	Findings []Outcome `json:"findings"`
}

// Blocking counts the findings that keep the round from an ACCEPT.
func (r Round) Blocking() int {
	n := 0
	for _, f := range r.Findings {
		if f.Blocks && (f.Status == New || f.Status == StillOpen) {
			n++
		}
	}
	return n
}

// Settle gives the raised findings their keys and says what became of the
// earlier ones (rule 8).
func Settle(memory Memory, raised []record.Finding) Round {
	taken := map[string]bool{}
	for _, earlier := range memory.Findings {
		taken[earlier.Key] = true
	}
	raised = slices.Clone(raised)
	repeats := matchRepeats(memory.Findings, raised)

	round := Round{Number: 1}
	for i, finding := range raised {
		outcome := Outcome{Finding: finding, Status: New}
		switch earlier := repeats[i]; {
		case earlier == nil:
			outcome.Key = newKey(finding, taken)
		case earlier.Open():
			outcome.Key, outcome.Status, outcome.Blocks = earlier.Key, StillOpen, true
		default:
			outcome.Key, outcome.Status, outcome.Blocks, outcome.Waiver = earlier.Key, Waived, true, earlier.Waiver
		}
		round.Findings = append(round.Findings, outcome)
	}
	for i, earlier := range memory.Findings {
		if slices.Contains(repeats, &memory.Findings[i]) {
			continue
		}
		outcome := Outcome{Finding: earlier.Finding, Status: Fixed}
		if !earlier.Open() {
			outcome.Status, outcome.Waiver = Waived, earlier.Waiver
		} else if earlier.Pinned {
			outcome.Status, outcome.Unanswered = StillOpen, true
		}
		round.Findings = append(round.Findings, outcome)
	}

	if last := memory.Last; last != nil {
		round.Number = last.Review.Round + 1
		if before := len(OpenOnly(memory.Findings)); before > 0 && round.Blocking() >= before {
			round.Stalled = last.Review.Stalled + 1
		}
	}
	return round
}

// matchRepeats pairs each raised finding with the earlier one it repeats, one
// to one, the surest matches first. A waiver must never reach a different
// finding, so for a waived one the reviewer's word is not enough.
func matchRepeats(earlier []Standing, raised []record.Finding) []*Standing {
	repeats := make([]*Standing, len(raised))
	sameTitle := func(e Standing, f record.Finding) bool { return normal(e.Title) == normal(f.Title) }
	sameStory := func(e Standing, f record.Finding) bool { return normal(e.Scenario) == normal(f.Scenario) }
	sameLine := func(e Standing, f record.Finding) bool { return e.Anchor != "" && e.Anchor == f.Anchor }
	for _, same := range []func(Standing, record.Finding) bool{
		func(e Standing, f record.Finding) bool { return sameTitle(e, f) && sameStory(e, f) && sameLine(e, f) },
		func(e Standing, f record.Finding) bool { return sameTitle(e, f) && sameStory(e, f) },
		// On unchanged content a new text would hide the old one from the person who waives it.
		func(e Standing, f record.Finding) bool {
			return e.Open() && (f.Key == e.Key && !e.Pinned || sameTitle(e, f) && (f.Key == e.Key || sameLine(e, f) || !e.Pinned))
		},
	} {
		for i, f := range raised {
			for j, e := range earlier {
				worse := !e.Open() && f.Severity.Rank() < e.Severity.Rank()
				// Even the builder's engine alone keeps a finding open by raising it again.
				serious := f.Blocks || f.Severity != record.Nit
				if repeats[i] == nil && serious && f.File == e.File && !worse && same(e, f) && !slices.Contains(repeats, &earlier[j]) {
					repeats[i] = &earlier[j]
				}
			}
		}
	}
	return repeats
}

func normal(text string) string {
	return strings.TrimRight(strings.ToLower(strings.Join(strings.Fields(text), " ")), ".")
}

// newKey derives a key from what the finding says, not from its line number.
func newKey(f record.Finding, taken map[string]bool) string {
	for n := 0; ; n++ {
		key := shortDigest(fmt.Sprintf("%s\x00%s\x00%s\x00%s\x00%d", f.File, f.Severity, normal(f.Title), normal(f.Scenario), n))
		if !taken[key] {
			taken[key] = true
			return key
		}
	}
}

// Anchor identifies a line of a file by its text, or returns "" if there is none.
func Anchor(file []byte, line int) string {
	for text := range strings.Lines(string(file)) {
		if line--; line == 0 && strings.TrimSpace(text) != "" {
			return shortDigest(strings.TrimSpace(text))
		}
	}
	return ""
}

func shortDigest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:keyLength/2])
}
