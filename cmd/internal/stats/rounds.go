package stats

import (
	"maps"
	"slices"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

func (c *Counter) addRounds(work verdict.WorkHistory) {
	for _, round := range work.Rounds {
		// A commit that some work has left behind may have landed with other work.
		kept, known := c.rounds[round.ID]
		round.Rewritten = round.Rewritten && (!known || kept.Rewritten)
		c.rounds[round.ID] = round
		for _, cost := range round.FixCosts {
			if _, known := c.fixes[cost.ID]; !known {
				c.fixes[cost.ID] = fix{cost, round.Time}
			}
		}
	}
	c.addEndings(work)
	c.addLostRounds(work)
}

// addEndings leaves the last word on a finding to the newest decision, which comes first.
func (c *Counter) addEndings(work verdict.WorkHistory) {
	for _, ending := range work.Findings {
		id := findingID{ending.Raised, ending.Key}
		if _, known := c.endings[id]; !known {
			c.endings[id] = ending
		}
	}
}

// addLostRounds counts what format 1 kept of the rounds on commits that were replaced:
// a gap in the numbers of the rounds, and the ids of findings that a later round found fixed.
func (c *Counter) addLostRounds(work verdict.WorkHistory) {
	raised := map[string]bool{}
	for _, ending := range work.Findings {
		raised[ending.Key] = true
	}
	last := 0
	for _, round := range work.Rounds {
		if !round.IsReview() {
			continue
		}
		if len(round.Previous) == 0 && round.Number > last+1 {
			c.lost[round.ID] = round.Number - last - 1
		}
		last = round.Number
		for _, f := range round.Findings {
			if !raised[f.Key] && c.lost[round.ID] > 0 {
				raised[f.Key] = true
				c.endings[findingID{round.ID, f.Key}] = verdict.Ending{RoundFinding: f}
			}
		}
	}
}

// roundEvents gives the rounds and fixes, and each finding at the time of the round that raised it.
func (c *Counter) roundEvents() []event {
	var events []event
	for _, id := range slices.Sorted(maps.Keys(c.rounds)) { // in a fixed order, since costs are floats
		round, lost := c.rounds[id], c.lost[id]
		events = append(events, event{round.Time, func(t *Totals) { t.addRound(round, lost) }})
	}
	for _, id := range slices.Sorted(maps.Keys(c.fixes)) {
		f := c.fixes[id]
		events = append(events, event{f.at, func(t *Totals) { t.Builders = t.spend(t.Builders, f.Usage) }})
	}
	for id, ending := range c.endings {
		if round, counted := c.rounds[id.round]; counted {
			events = append(events, event{round.Time, func(t *Totals) { t.addFinding(ending.RoundFinding) }})
		}
	}
	return events
}

// addRound adds a round and the lost ones just before it.
func (t *Totals) addRound(round verdict.PastRound, lost int) {
	for _, spent := range round.Usage {
		t.Engines = t.spend(t.Engines, spent)
	}
	t.Rounds += lost
	t.Rewritten += lost
	t.Lost += lost
	switch {
	case len(round.Engines) == 0: // the policy left nothing to review
	case round.Outcome == record.RoundHearing:
		t.Hearings++
	case !round.IsReview():
		t.NoVerdict++
	default:
		t.Rounds++
		if round.Outcome == record.RoundRefused {
			t.Refused++
		}
		if round.Rewritten {
			t.Rewritten++
		}
	}
}
