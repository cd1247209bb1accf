package verdict

import (
	"slices"

	"example.com/git-twoengines/verdict/answer"
	"example.com/git-twoengines/verdict/record"
)

// Status says how a finding relates to the earlier rounds.
type Status string

// The statuses of a finding after a review.
const (
	New       Status = "new"
	StillOpen Status = "still open"
	Fixed     Status = "fixed"
	Withdrawn Status = "withdrawn"
	Waived    Status = "waived"
)

// Outcome is a finding after a review.
type Outcome struct {
	record.Finding
	Status Status `json:"status"`
	// Unanswered means that the review did not raise it, but that this is not enough to end it.
	Unanswered bool            `json:"unanswered,omitempty"`
	Waiver     *record.Record  `json:"waiver,omitempty"`
	Rulings    []record.Record `json:"rulings,omitempty"` // the earlier ones, then this round's
	Upheld     bool            `json:"upheld,omitempty"`

	Earlier *Standing `json:"-"` // nil if it is new
	// raisedHere means that it now stands on this work; ownWords, that its text is this round's.
	raisedHere, ownWords bool
}

// Round is one round set against the ones before it.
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

// Said is what the engines answered in one round.
type Said struct {
	Engines []string
	Raised  []record.Finding
	Earlier []answer.Earlier
	// Hearing means that they were shown only the findings that NeedsHearing picks, and none of the rest of the work.
	Hearing bool
	// Unfinished means that there is no verdict, so nothing counts but what they raised.
	Unfinished bool
	// Exists reports whether the commit has the file; nil if it has all. A finding on one that it lacks names none.
	Exists func(file string) bool
}

// Settle gives the raised findings their keys and says what became of the earlier ones (rule 8).
func Settle(memory Memory, said Said) Round {
	taken := memory.keys()
	repeats := matchRepeats(memory.Findings, said.Raised)

	var round Round
	for i, finding := range said.Raised {
		outcome := Outcome{Finding: finding, Status: New, Earlier: repeats[i], raisedHere: true, ownWords: true}
		if outcome.Earlier == nil {
			outcome.Key = newKey(finding, taken)
		} else {
			outcome.repeat(memory, said)
		}
		round.Findings = append(round.Findings, outcome)
	}
	for i := range memory.Findings {
		earlier := &memory.Findings[i]
		if !slices.Contains(repeats, earlier) {
			round.Findings = append(round.Findings, memory.notRaised(earlier, said))
		}
	}
	for i, outcome := range round.Findings {
		// A finding of format 1 has no digests, so it is taken to be about the work as it is now.
		if outcome.Blocks && (outcome.raisedHere || outcome.Work == "" && outcome.Status != Fixed && !said.partial()) {
			memory.stamp(&round.Findings[i].Finding, said.Exists)
		}
	}
	round.number(memory, said)
	return round
}

func (s Said) partial() bool { return s.Hearing || s.Unfinished }

func (r *Round) number(memory Memory, said Said) {
	var last PastRound
	for _, round := range memory.Rounds {
		if round.IsReview() {
			last = round
		}
	}
	r.Number = last.Number + 1
	before := len(OpenOnly(memory.Findings))
	switch {
	case said.partial():
		r.Number = last.Number
	case last.ID != "" && before > 0 && r.Blocking() >= before:
		r.Stalled = last.Stalled + 1
	}
}

// keys lists the keys that are in use, so that no ending of an old finding reaches a new one.
func (m Memory) keys() set {
	taken := set{}
	for _, earlier := range m.Findings {
		taken[earlier.Key] = true
	}
	if m.tracker != nil {
		for _, r := range m.tracker.raised {
			if len(m.tracker.ofKind(r.Finding.Key, record.KindRuling)) > 0 {
				taken[r.Finding.Key] = true
			}
		}
	}
	return taken
}

// repeat makes a raised finding the earlier one that it repeats.
func (o *Outcome) repeat(memory Memory, said Said) {
	earlier := o.Earlier
	o.Key, o.Blocks, o.Status, o.Waiver = earlier.Key, true, StillOpen, earlier.Waiver
	if earlier.Waiver != nil {
		o.Status = Waived
	}
	o.hear(memory, said, o.RaisedBy)
	// Another engine cannot take a finding over, and so come by the right to withdraw it.
	if slices.ContainsFunc(earlier.RaisedBy, func(engine string) bool { return !slices.Contains(o.RaisedBy, engine) }) {
		o.RaisedBy = earlier.RaisedBy
	}
}

// notRaised says what becomes of an earlier finding that is not among the round's findings.
func (m Memory) notRaised(earlier *Standing, said Said) Outcome {
	o := Outcome{Finding: earlier.Finding, Status: StillOpen, Earlier: earlier, Waiver: earlier.Waiver}
	o.hear(m, said, nil)
	shown := !said.Unfinished && (!said.Hearing || earlier.NeedsHearing())
	open, fixed := said.of(earlier.Key, answer.Open, ""), said.of(earlier.Key, answer.Fixed, "")
	holds := func(engine string) bool { return !withdrew(o.Rulings, engine) }
	switch {
	case earlier.Waiver != nil:
		o.Status = Waived
	case earlier.Withdrawn:
		o.Status = Withdrawn
	case shown && open != nil:
		o.raisedHere = true
	case len(o.RaisedBy) > 0 && !slices.ContainsFunc(o.RaisedBy, holds):
		o.Status = Withdrawn
	case !said.partial() && earlier.Since == ItsFile:
		o.Status, o.Rulings, o.Upheld = Fixed, earlier.Rulings, false
	case shown && earlier.Since == OtherFiles && fixed != nil:
		o.Status, o.Upheld = Fixed, false
		o.Rulings = append(slices.Clone(earlier.Rulings), m.newRuling(record.Fixed, *earlier, *fixed))
	case len(o.Rulings) > len(earlier.Rulings) && o.Upheld:
		o.raisedHere = true
	default:
		o.Unanswered = true
	}
	return o
}

// hear adds the answer of each engine that was shown the builder's reply. Only a plain withdrawal is one.
func (o *Outcome) hear(memory Memory, said Said, raisedAgainBy []string) {
	earlier := *o.Earlier
	o.Rulings, o.Upheld = slices.Clone(earlier.Rulings), earlier.Upheld
	if said.Unfinished || said.Hearing && !earlier.NeedsHearing() {
		return
	}
	for _, engine := range earlier.Awaited() {
		if !slices.Contains(said.Engines, engine) {
			continue
		}
		open, withdrawn := said.of(o.Key, answer.Open, engine), said.of(o.Key, answer.Withdrawn, engine)
		result, words := record.Upheld, answer.Earlier{Engine: engine}
		if open != nil {
			words = *open
		} else if withdrawn != nil && !slices.Contains(raisedAgainBy, engine) {
			result, words = record.Withdrawn, *withdrawn
		}
		o.Rulings = append(o.Rulings, memory.newRuling(result, earlier, words))
		o.Upheld = o.Upheld || result == record.Upheld
	}
}

// of returns what an engine, or any if none is named, said of an earlier finding with that status.
func (s Said) of(key string, status answer.Status, engine string) *answer.Earlier {
	at := slices.IndexFunc(s.Earlier, func(e answer.Earlier) bool {
		return e.ID == key && e.Status == status && (engine == "" || e.Engine == engine)
	})
	if at < 0 {
		return nil
	}
	return &s.Earlier[at]
}

func (m Memory) newRuling(result record.Result, f Standing, said answer.Earlier) record.Record {
	now := m.tracker.work()
	r := record.Record{Kind: record.KindRuling, Result: result, Ruling: &record.Ruling{
		Of: f.Key, Engine: said.Engine, Reason: said.Reason, Work: now.Whole.String(),
	}}
	if result == record.Fixed {
		r.Ruling.Files, r.WordsFrom = string(now.Outline()), f.WordsFrom(m.tracker.c.Commit)
		return r
	}
	r.Ruling.ReplyBy, r.Ruling.Reply, r.Replaces = f.Reply.By, f.Reply.Reply.Reason, []string{f.Reply.ID}
	r.WordsFrom = quoting(m.tracker.c.Commit, f.source, *f.Reply)
	return r
}
