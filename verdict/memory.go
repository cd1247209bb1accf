package verdict

import (
	"iter"
	"slices"

	"example.com/git-twoengines/verdict/record"
)

// Memory is what earlier rounds on a branch left for the next review.
type Memory struct {
	Findings []Standing
	Last     *record.Record // the previous round's review, if any

	waivers []record.Record
}

// Remember gathers the findings and waivers of the case's range and of the last
// round that an amend or rebase left behind. former lists where the branch
// pointed before, newest first.
func (c *Case) Remember(former []string) Memory {
	memory := Memory{waivers: c.waivers()}
	for _, holder := range c.holders() {
		if memory.Last = c.lastReview(holder.ID); memory.Last != nil {
			break
		}
	}
	var orphaned []Standing
	for old := range c.orphans(former) {
		memory.waivers = append(memory.waivers, old.waivers()...)
		if last := old.lastReviewOutside(c); last != nil {
			orphaned = old.findings(c.Head, memory.waivers)
			if memory.Last == nil || last.Review.Round >= memory.Last.Review.Round {
				memory.Last = last
			}
			break
		}
	}
	memory.Findings = c.findings(c.Head, memory.waivers)
	for _, finding := range orphaned {
		if !slices.ContainsFunc(memory.Findings, func(s Standing) bool { return s.Key == finding.Key }) {
			memory.Findings = append(memory.Findings, finding)
		}
	}
	return memory
}

// orphans opens the branch's former commits that it no longer contains. It
// stops at a reviewed commit that it does contain: that review was told the rest.
func (c *Case) orphans(former []string) iter.Seq[*Case] {
	return func(yield func(*Case) bool) {
		for _, id := range former {
			if _, kept := c.inRange[id]; kept {
				if len(c.standingReviews(id)) > 0 {
					return
				}
				continue
			}
			if c.history.IsAncestor(c.Commit, id) {
				continue // later work, not an earlier round
			}
			q := c.Question
			q.Commit = id
			if old := Open(c.history, q); old.Landed() || !yield(old) {
				return
			}
		}
	}
}

func (c *Case) lastReview(commit string) *record.Record {
	reviews := only(c.records(commit, record.KindReview), func(r record.Record) bool { return r.Result != record.Withdrawn })
	round := 0
	for _, r := range reviews {
		round = max(round, r.Review.Round)
	}
	return latest(only(reviews, func(r record.Record) bool { return r.Review.Round == round }))
}

func (c *Case) lastReviewOutside(current *Case) *record.Record {
	for _, holder := range c.holders() {
		if _, shared := current.inRange[holder.ID]; !shared {
			if last := c.lastReview(holder.ID); last != nil {
				return last
			}
		}
	}
	return nil
}

// Revocable lists the ids that a revocation of the waivers of something must name.
func (c *Case) Revocable(memory Memory, of string) []string {
	waivers := memory.waivers
	if of == record.WaivePolicy || of == record.WaiveReview {
		waivers = c.records(c.Commit, record.KindWaiver)
	}
	var ids []string
	for _, r := range c.standingWaivers(waivers) {
		if r.Waiver.Of == of {
			ids = append(ids, r.ID, r.Waiver.Origin)
		}
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
}

// Superseded returns the commit that held this work's evidence before an amend
// or rebase, or "".
func (c *Case) Superseded(former []string) string {
	if copied := c.notes[c.Commit].Copied; len(copied) > 0 {
		return copied[len(copied)-1]
	}
	notes := c.history.Notes(former...)
	for _, id := range former {
		if slices.ContainsFunc(notes[id].Records, record.Record.Gating) {
			if c.history.IsAncestor(id, c.Commit) || c.history.IsAncestor(c.Commit, id) {
				return ""
			}
			return id
		}
	}
	return ""
}
