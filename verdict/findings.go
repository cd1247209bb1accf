package verdict

import (
	"cmp"
	"slices"

	"example.com/git-twoengines/verdict/record"
)

// Standing is a blocking finding that no review has cleared.
type Standing struct {
	record.Finding
	Commit string `json:"commit"` // the newest commit that carries it
	// Pinned means that the content it was raised on has not changed, so no review can clear it.
	Pinned bool           `json:"pinned"`
	Waiver *record.Record `json:"waiver,omitempty"`
}

// Open reports whether the finding still blocks.
func (s Standing) Open() bool { return s.Waiver == nil }

// OpenOnly keeps the findings that still block.
func OpenOnly(findings []Standing) []Standing {
	return slices.DeleteFunc(slices.Clone(findings), func(s Standing) bool { return !s.Open() })
}

// Findings lists the standing findings on the commit, on its content under any
// other commit, and on the commits before it in the range.
func (c *Case) Findings() []Standing { return c.findings(c.Head, c.waivers()) }

// findings judges the case's findings as seen from the commit at, with the given waivers.
func (c *Case) findings(at Commit, waivers []record.Record) []Standing {
	waivers = c.standingWaivers(waivers)
	fixers := map[string][]Commit{}
	var found []Standing
	listed := map[string]bool{}
	for _, holder := range c.holders() {
		for _, finding := range c.blocking(holder) {
			onCode := finding.File != record.MessageFile
			pinned := holder.ID == at.ID || onCode && holder.Tree == at.Tree
			cleared := !pinned && slices.ContainsFunc(fixers[finding.Key], func(fixer Commit) bool {
				return (!onCode || fixer.Tree != holder.Tree) && c.reaches(fixer.ID, holder.ID)
			})
			if !cleared && !listed[finding.Key] {
				listed[finding.Key] = true
				found = append(found, Standing{Finding: finding, Commit: holder.ID, Pinned: pinned, Waiver: waiverOf(waivers, finding.Key)})
			}
		}
		for _, review := range c.standingReviews(holder.ID) {
			if len(review.Review.Fixed) == 0 || len(c.allowedEngines(review)) == 0 || !c.trusted(review) {
				continue
			}
			for _, key := range review.Review.Fixed {
				fixers[key] = append(fixers[key], holder)
			}
		}
	}
	slices.SortFunc(found, func(a, b Standing) int {
		return cmp.Or(cmp.Compare(a.Severity.Rank(), b.Severity.Rank()), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Key, b.Key))
	})
	return found
}

// blocking lists the blocking findings stored on a commit or its tree, newest
// first, with a stand-in for each one that a review names and the note lacks.
func (c *Case) blocking(holder Commit) []record.Finding {
	stored := slices.Concat(c.records(holder.ID, record.KindFinding), c.records(holder.Tree, record.KindFinding))
	slices.SortFunc(stored, func(a, b record.Record) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID)) })
	var findings []record.Finding
	blocks := map[string]bool{}
	for _, r := range stored {
		if blocks[r.ID] = r.Finding.Blocks; r.Finding.Blocks {
			findings = append(findings, *r.Finding)
		}
	}
	for _, review := range c.records(holder.ID, record.KindReview) {
		explained := review.Result != record.ChangesRequired
		for _, id := range review.Review.Findings {
			blocking, present := blocks[id]
			if !present {
				findings = append(findings, lost(id, review))
			}
			explained = explained || blocking || !present
		}
		if !explained {
			findings = append(findings, lost(review.ID, review))
		}
	}
	return findings
}

func lost(id string, review record.Record) record.Finding {
	return record.Finding{
		Key: id[:min(len(id), keyLength)], Severity: record.Blocker, Blocks: true, RaisedBy: review.Review.Engines,
		Title:    "a finding of this review is missing from the notes",
		Scenario: "Its line was deleted or damaged. git twoengines sync brings it back if a remote has it.",
	}
}

// waivers lists every waiver and revocation in the range.
func (c *Case) waivers() []record.Record {
	var all []record.Record
	for _, holder := range c.holders() {
		all = append(all, c.records(holder.ID, record.KindWaiver)...)
		all = append(all, c.records(holder.Tree, record.KindWaiver)...)
	}
	return all
}

// standingWaivers drops what is revoked. Revoking a waiver revokes every restatement of it.
func (c *Case) standingWaivers(all []record.Record) []record.Record {
	revoked := map[string]bool{}
	for _, r := range all {
		for _, id := range r.Replaces {
			revoked[id] = true
		}
	}
	return only(all, func(r record.Record) bool {
		return r.Result == record.Waived && !revoked[r.ID] && !revoked[r.Waiver.Origin] && c.trusted(r)
	})
}

func waiverOf(waivers []record.Record, of string) *record.Record {
	return latest(only(waivers, func(r record.Record) bool { return r.Waiver.Of == of }))
}

// waiverOf returns the waiver of the policy or the review, which holds on its own commit alone.
func (c *Case) waiverOf(of string) *record.Record {
	return waiverOf(c.standingWaivers(c.records(c.Commit, record.KindWaiver)), of)
}

// Damaged lists the ids of the unreadable lines that a fresh test run and a
// fresh review, between them, may replace.
func (c *Case) Damaged() []string {
	var ids []string
	for _, line := range c.unreadable() {
		if !line.Lasting() {
			ids = append(ids, line.ID)
		}
	}
	return ids
}

// unreadable lists the lines that could be hiding something against the commit.
// On earlier commits only a newer version's lines can: what was damaged there
// is at worst a lost finding, which its review gives away.
func (c *Case) unreadable() []record.Unreadable {
	var lines []record.Unreadable
	for _, holder := range c.holders() {
		for _, line := range slices.Concat(c.notes[holder.ID].Unreadable, c.notes[holder.Tree].Unreadable) {
			if line.Lasting() || holder.ID == c.Commit && (!c.redone(record.KindTest, line) || !c.redone(record.KindReview, line)) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func (c *Case) redone(kind record.Kind, line record.Unreadable) bool {
	return slices.ContainsFunc(c.records(c.Commit, kind), func(r record.Record) bool {
		return slices.Contains(r.Replaces, line.ID) && c.trusted(r)
	})
}
