package verdict

import (
	"slices"

	"example.com/git-twoengines/verdict/record"
)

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
	for _, holder := range notable(c) {
		for _, line := range slices.Concat(c.notes[holder.ID].Unreadable, c.notes[holder.Tree].Unreadable) {
			if line.Lasting() || holder.ID == c.Commit && (!redone(c, record.KindTest, line) || !redone(c, record.KindReview, line)) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func redone(c *Case, kind record.Kind, line record.Unreadable) bool {
	return slices.ContainsFunc(c.records(c.Commit, kind), func(r record.Record) bool {
		return slices.Contains(r.Replaces, line.ID) && c.trusted(r)
	})
}
