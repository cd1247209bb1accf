package verdict

import (
	"slices"

	"example.com/git-twoengines/verdict/record"
)

// Authors is who is known to have built some commits. No source of that erases another.
type Authors struct {
	Names []string
	// Traced leaves out those that are only known to have built some of a longer range.
	Traced []string
	// Complete is false if some of the work is by somebody who left no trace.
	Complete bool

	byCommit map[string][]string // of the commits whose builders are all known
}

// AuthorsOf gathers the builders of some of the case's commits: from hook records, trailers and reviews,
// on those commits and on any other with the same work.
func AuthorsOf(c *Case, commits ...string) Authors {
	a := Authors{byCommit: map[string][]string{}}
	notes, messages := c.history.Notes(commits...), c.history.Messages(commits...)
	for i, id := range commits {
		a.add([]string{id}, messages[i].Engines, true)
		a.add(nil, notes[id].CopiedBuilders, false)
		built := c.recordsIn(notes[id], record.KindBuilt)
		a.add([]string{id}, hookBuilders(only(built, c.trusted)), true)
		for _, name := range hookBuilders(built) {
			a.add(nil, []string{name}, false)
		}
		if i < maxCommitKeys {
			a.follow(c, []string{id}, commitKey(c.history, c.history.Commit(id)))
			if messages[i].Rewritten {
				a.follow(c, nil, messages[i].Stamp)
			}
		}
	}
	for _, id := range commits {
		for _, review := range c.recordsIn(notes[id], record.KindReview) {
			if review.Result != record.Withdrawn {
				a.add(a.unknown(span(c, review)), review.Review.Builders, c.trusted(review))
			}
		}
	}
	if c.followsWork() && len(commits) == len(c.Commits) && commits[0] == c.Commit {
		a.follow(c, a.unknown(commits), c.history.Work(c.MergeBase(), c.Commit).Whole.Lines)
	}
	a.Names, a.Complete = sortedSet(a.Names), len(commits) > 0 && len(a.unknown(commits)) == 0
	return a
}

// add takes in some builders of the commits. Only a source that is sure accounts for them: one that
// lacks a needed signature, or has an unknown builder itself, can add a builder but not stand in for one.
func (a *Authors) add(commits, names []string, sure bool) {
	known := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == record.UnknownBuilder })
	a.Names = append(a.Names, known...)
	if len(known) < len(names) {
		return
	}
	a.Traced = append(a.Traced, known...)
	if sure && len(known) > 0 {
		for _, id := range commits {
			a.byCommit[id] = sortedSet(append(known, a.byCommit[id]...))
		}
	}
}

func hookBuilders(records []record.Record) []string {
	var names []string
	for _, r := range records {
		if r.Kind == record.KindBuilt {
			names = append(names, r.Builder)
		}
	}
	return names
}

func (a *Authors) unknown(commits []string) []string {
	return slices.DeleteFunc(slices.Clone(commits), func(id string) bool { return a.byCommit[id] != nil })
}

// follow adds the builders that other commits name for the work with the given key, which the commits make up.
func (a *Authors) follow(c *Case, commits []string, key string) {
	if key == "" {
		return
	}
	for _, link := range linksUnder(c, record.ToBuilders, []string{key}) {
		if inRange(c, link.Commit) {
			continue // its own records say the same
		}
		// A link is not signed, so the record beside it vouches for it.
		sure := slices.ContainsFunc(c.history.Notes(link.Commit)[link.Commit].Records, func(r record.Record) bool {
			named := r.Kind == record.KindBuilt || r.Review != nil && r.Result != record.Withdrawn
			return named && c.trusted(r)
		})
		a.add(commits, link.Link.Builders, sure)
	}
}

// Authors is AuthorsOf with the builders of the earlier forms of that work, which may have differed from it.
func (m Memory) Authors(commits ...string) Authors {
	c := m.tracker.c
	a := AuthorsOf(c, commits...)
	// What an accepted commit before these already followed is not theirs.
	asked, before := setOf(commits), set{}
	for _, round := range Rounds(c.history, slices.DeleteFunc(CommitIDs(c.Commits), asked.has)...) {
		before[round.ID] = true
	}
	for _, round := range m.Rounds {
		if round.Rewritten && !before[round.ID] {
			a.add(nil, round.Builders, false)
		}
	}
	orphans := CommitIDs(slices.DeleteFunc(slices.Clone(m.orphans), func(commit Commit) bool { return !m.sharesFile(commit) }))
	notes, messages := c.history.Notes(orphans...), c.history.Messages(orphans...)
	for i, id := range orphans {
		a.add(nil, messages[i].Engines, false)
		a.add(nil, hookBuilders(notes[id].Records), false)
		for _, round := range RoundsIn(notes[id]) {
			a.add(nil, round.Builders, false)
		}
	}
	a.Names = sortedSet(a.Names)
	return a
}
