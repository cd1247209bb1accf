package stats

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// Counter takes the commits of a range as an audit judges them, children before parents.
// Many commits can tell of one round, finding or waiver, so it keeps each under its id.
type Counter struct {
	history verdict.History
	events  []event

	// Commits that are still to come, and that a newer decision has dealt with.
	brought map[string]bool // by a landing
	told    map[string]bool // their rounds are in

	others []verdict.Commit // with records that no decision in the range spans

	decisions map[decisionID]bool
	records   map[string]bool
	rounds    map[string]verdict.PastRound
	endings   map[findingID]verdict.Ending
	fixes     map[string]fix
	lost      map[string]int // by the id of the round after them
}

type decisionID struct {
	commit string
	late   bool
}

// fix is a builder's turn.
type fix struct {
	record.FixCost
	at time.Time
}

type findingID struct{ round, key string }

// NewCounter starts a count.
func NewCounter(h verdict.History) *Counter {
	return &Counter{
		history: h, brought: map[string]bool{}, told: map[string]bool{}, decisions: map[decisionID]bool{},
		records: map[string]bool{}, rounds: map[string]verdict.PastRound{}, endings: map[findingID]verdict.Ending{},
		fixes: map[string]fix{}, lost: map[string]int{},
	}
}

// Add counts a commit. A landing belongs to the range that has its newest commit.
func (c *Counter) Add(commit verdict.Commit, j verdict.Judgement) {
	d := cmp.Or(j.By, j.Own)
	switch {
	case d == nil || len(d.Covers) == 0 || c.brought[commit.ID]:
	case j.By == nil && c.told[commit.ID]:
	case d.Covers[0].ID == commit.ID:
		c.addWork(d, j)
	case !c.decisions[decisionID{d.Commit, d.Late}]:
		// The decision lies after the range, or later in the walk. It still knows how the findings ended.
		c.addEndings(verdict.HistoryOf(c.history, *d))
		c.addLateRun(d)
	}
	if d != nil {
		c.decisions[decisionID{d.Commit, d.Late}] = true
	}
	if c.addRecords(commit.ID) && !c.told[commit.ID] {
		c.others = append(c.others, commit)
	}
	delete(c.brought, commit.ID)
	delete(c.told, commit.ID)
}

// addWork counts all that a decision spans.
func (c *Counter) addWork(d *verdict.Decision, j verdict.Judgement) {
	landing := j.By != nil && !d.Late
	for _, commit := range d.Covers {
		c.told[commit.ID] = true
		c.brought[commit.ID] = c.brought[commit.ID] || landing
	}
	if landing && j.Landed {
		commits := len(d.Covers)
		c.add(decidedAt(d), func(t *Totals) {
			t.Landings++
			t.Commits += commits
		})
	}
	c.addRounds(verdict.HistoryOf(c.history, *d))
	c.addWaivers(d)
	c.addLateRun(d)
	c.addRecords(d.Commit) // for a squash, it is not in the range
}

func (c *Counter) add(at time.Time, addTo func(*Totals)) {
	c.events = append(c.events, event{at, addTo})
}

// decidedAt is when the last of the evidence that counts was made.
func decidedAt(d *verdict.Decision) (at time.Time) {
	for _, r := range slices.Concat(d.Suites, d.Checks, d.Reviews, d.Waivers) {
		if r.Time.After(at) {
			at = r.Time
		}
	}
	return at
}

func (c *Counter) addLateRun(d *verdict.Decision) {
	if d.Late && d.Mergeable && !c.decisions[decisionID{d.Commit, true}] {
		c.add(decidedAt(d), func(t *Totals) { t.Late++ })
		c.addWaivers(d)
	}
}

func (c *Counter) addWaivers(d *verdict.Decision) {
	for _, r := range d.Waivers {
		of := r.Waiver.Of
		if c.isNew(cmp.Or(r.Waiver.Origin, r.ID)) {
			c.add(r.Time, func(t *Totals) { t.Waivers.add(of) })
		}
	}
}

// addRecords counts what a commit's note says besides its rounds, and reports whether it has any record.
func (c *Counter) addRecords(commit string) bool {
	records := c.history.Notes(commit)[commit].Records
	for _, r := range records {
		if r.Run != nil && r.Run.Flaky && c.isNew(r.ID) {
			c.add(r.Time, func(t *Totals) { t.Flaky++ })
		}
		if cost, known := r.FixCost(); known {
			c.fixes[cost.ID] = fix{cost, r.Time}
		}
	}
	return len(records) > 0
}

func (c *Counter) isNew(id string) bool {
	seen := c.records[id]
	c.records[id] = true
	return !seen
}

// Stats ends the count. before picks, of the commits that it is given, those that
// the range starts after. Their rounds belong to an earlier range, though later work names them.
func (c *Counter) Stats(since time.Time, before func(commits []string) ([]string, error)) (Stats, error) {
	if len(c.others) > 0 {
		c.addRounds(verdict.HistoryOf(c.history, verdict.Decision{Commit: c.others[0].ID, Covers: c.others}))
	}
	if err := c.dropEarlier(before); err != nil {
		return Stats{}, err
	}
	return sum(slices.Concat(c.events, c.roundEvents()), since), c.history.Err()
}

func (c *Counter) dropEarlier(before func(commits []string) ([]string, error)) error {
	named := map[string]bool{}
	for _, round := range c.rounds {
		named[round.Commit] = true
	}
	for _, f := range c.fixes {
		named[f.Commit] = true
	}
	earlier, err := before(slices.Collect(maps.Keys(named)))
	for _, round := range verdict.Rounds(c.history, earlier...) {
		delete(c.rounds, round.ID)
		for _, cost := range round.FixCosts {
			delete(c.fixes, cost.ID)
		}
	}
	slices.Sort(earlier)
	maps.DeleteFunc(c.fixes, func(_ string, f fix) bool {
		_, found := slices.BinarySearch(earlier, f.Commit)
		return found
	})
	return err
}
