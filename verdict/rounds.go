package verdict

import (
	"cmp"
	"slices"

	"example.com/git-twoengines/verdict/record"
)

// PastRound is one time that engines were asked about some work.
type PastRound struct {
	record.Round
	// Rewritten means that none of the commits that were asked about holds it.
	Rewritten bool `json:"rewritten"`

	source    record.Record // where this clone read it
	wordsFrom []string
}

// Rounds lists the rounds on the commits and all the earlier rounds of the same work, oldest first,
// each once. It needs none of the commits that were rewritten away, only notes.
func Rounds(h History, commits ...string) []PastRound {
	b := roundBook{history: h, byID: map[string]PastRound{}, read: set{}}
	found := set{}
	var rounds []PastRound
	asked := setOf(commits)
	for refs := b.load(commits); len(refs) > 0; {
		var ids, holders []string
		for _, ref := range refs {
			id, commit, ok := record.ParseRef(ref)
			if ok && !found[id] {
				found[id] = true
				ids, holders = append(ids, id), append(holders, commit)
			}
		}
		b.load(holders)
		refs = nil
		for _, id := range ids {
			round, known := b.byID[id]
			if known {
				round.Rewritten = !asked[round.Commit]
				rounds, refs = append(rounds, round), append(refs, round.Previous...)
			}
		}
	}
	slices.SortFunc(rounds, CompareRounds)
	return rounds
}

// CompareRounds orders rounds from the oldest. A hearing comes after the review whose number it has.
func CompareRounds(a, b PastRound) int {
	return cmp.Or(cmp.Compare(a.Number, b.Number), compareBool(b.IsReview(), a.IsReview()),
		a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID))
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// roundBook holds the best account of each round in the notes read so far.
type roundBook struct {
	history History
	byID    map[string]PastRound
	read    set
}

// load reads the notes on the commits, and returns the refs of the rounds that they tell of.
func (b *roundBook) load(commits []string) (refs []string) {
	commits = slices.DeleteFunc(sortedSet(commits), b.read.has)
	notes := b.history.Notes(commits...)
	for _, commit := range commits {
		b.read[commit] = true
		for _, round := range RoundsIn(notes[commit]) {
			kept, known := b.byID[round.ID]
			if !known || round.quality() > kept.quality() {
				b.byID[round.ID] = round
			}
			refs = append(refs, round.Ref())
		}
	}
	return refs
}

// quality prefers an account with words, and then the round's own record.
func (r PastRound) quality() int {
	quality := 0
	if slices.ContainsFunc(r.Findings, func(f record.RoundFinding) bool { return f.Title != "" }) {
		quality += 2
	}
	if r.source.Result != record.Earlier {
		quality++
	}
	return quality
}

// RoundsIn lists the rounds that one commit's note tells of.
func RoundsIn(note record.Note) []PastRound {
	var rounds []PastRound
	for _, r := range note.Records {
		switch {
		case r.Review != nil && r.Result != record.Withdrawn:
			rounds = append(rounds, roundOfReview(r, note))
		case r.Round != nil:
			round := PastRound{Round: *r.Round, Rewritten: r.Result == record.Earlier, source: r, wordsFrom: r.WordsSource()}
			if r.Result == record.Extra {
				round.ID, round.Commit, round.Time = r.ID, r.Commit, r.Time
				round.Findings = withWaivers(round.Findings, note)
			}
			rounds = append(rounds, round)
		}
	}
	return rounds
}

func roundOfReview(r record.Record, note record.Note) PastRound {
	review := r.Review
	round := PastRound{source: r, wordsFrom: []string{r.Commit}, Round: record.Round{
		ID: r.ID, Commit: r.Commit, Base: r.Base, Time: r.Time, Number: review.Round, Stalled: review.Stalled,
		Outcome: record.RoundAccepted, Engines: review.Engines, Builders: review.Builders,
		Took: review.Took, Usage: review.Usage, Previous: review.Previous, Files: review.Files, FixCosts: review.FixCosts,
	}}
	if r.Result == record.ChangesRequired {
		round.Outcome = record.RoundRefused
	}
	for _, stored := range note.Records {
		f := stored.Finding
		if f == nil || !slices.Contains(review.Findings, stored.ID) {
			continue
		}
		status := record.FindingOpen
		if !f.Blocks {
			status = record.FindingAdvisory
		} else if slices.Contains(review.Withdrawn, f.Key) {
			status = record.FindingWithdrawn
		}
		round.Findings = append(round.Findings,
			record.RoundFinding{Key: f.Key, Severity: f.Severity, Status: status, Title: f.Title})
		round.wordsFrom = append(round.wordsFrom, stored.WordsFrom...)
	}
	slices.SortFunc(round.Findings, func(a, b record.RoundFinding) int {
		return cmp.Or(cmp.Compare(a.Severity.Rank(), b.Severity.Rank()), cmp.Compare(a.Key, b.Key))
	})
	round.Findings = withWaivers(round.Findings, note)
	for _, key := range review.Fixed {
		round.Findings = append(round.Findings, record.RoundFinding{Key: key, Status: record.FindingFixed})
	}
	return round
}

// withWaivers marks the findings that a person waived on the round's commit.
func withWaivers(findings []record.RoundFinding, note record.Note) []record.RoundFinding {
	waivers := unrevoked(only(note.Records, func(r record.Record) bool { return r.Waiver != nil }))
	findings = append([]record.RoundFinding{}, findings...)
	for i, f := range findings {
		if f.Status == record.FindingOpen && waiverOf(waivers, f.Key) != nil {
			findings[i].Status = record.FindingWaived
		}
	}
	return findings
}
