package verdict

import (
	"maps"
	"slices"

	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/work"
)

// followReflog finds the commits that an amend, rebase or reset left behind, back to the last round.
// It returns those whose rounds belong to this work, and a test for the findings that were left behind too.
func (m *Memory) followReflog(clues Clues) (holders []string, dropped func(record.Finding) bool) {
	c := m.tracker.c
	dropped = func(record.Finding) bool { return false }
	seen := set{}
	for _, tip := range clues.PreviousTips {
		if inRange(c, tip) && len(c.standingReviews(tip)) > 0 {
			break // that review was told the rest
		}
		if inRange(c, tip) || c.history.IsAncestor(c.Commit, tip) {
			continue // this work, or later work
		}
		old := c.history.Range(c.Tip, tip)
		if len(old.Commits) == 0 {
			break // it has landed
		}
		commits := slices.DeleteFunc(slices.Clone(old.Commits), func(commit Commit) bool { return inRange(c, commit.ID) })
		ids := CommitIDs(commits)
		reset := clues.ResetSince(tip)
		if reset && !slices.ContainsFunc(commits, m.sharesFile) {
			continue
		}
		m.orphans = append(m.orphans, slices.DeleteFunc(commits, func(commit Commit) bool { return seen[commit.ID] })...)
		maps.Copy(seen, setOf(ids))
		// The tip may itself be a copy, as after a cherry-pick.
		linked, _ := linkedRounds(c, old, setOf(ids))
		ids = append(ids, linked...)
		rounds := Rounds(c.history, ids...)
		switch {
		case !slices.ContainsFunc(rounds, func(r PastRound) bool { return !inRange(c, r.Commit) }):
			continue
		case reset && !m.stillConcerns(rounds, clues):
			return holders, dropped
		case reset && len(holders) == 0:
			dropped = func(f record.Finding) bool { return !clues.Adds(f) }
		}
		holders = append(holders, ids...)
		// A round on one of the tip's ancestors need not be the last one.
		if slices.ContainsFunc(rounds, func(r PastRound) bool { return r.Commit == tip }) {
			break
		}
	}
	return holders, dropped
}

func (m *Memory) sharesFile(commit Commit) bool {
	return slices.ContainsFunc(pathsOf(m.tracker.c.history, commit), func(path string) bool {
		return m.tracker.work().File(work.Untouched(path).Path).Lines != ""
	})
}

// stillConcerns reports whether a round from before a reset left a finding on this work: an open one on a file
// that the work changes, or any on a line that it adds. After a reset nothing else tells a squash from a new start.
func (m *Memory) stillConcerns(rounds []PastRound, clues Clues) bool {
	last := rounds[len(rounds)-1].Commit
	note := m.tracker.c.history.Notes(last)[last]
	open := set{}
	for _, e := range endings(rounds, nil) {
		open[e.Key] = e.Status == record.FindingOpen
	}
	return slices.ContainsFunc(note.Records, func(r record.Record) bool {
		f := r.Finding
		if f == nil || !f.Blocks {
			return false
		}
		inWork := work.Parse(f.Change).Lines == "" || m.tracker.changeTo(*f).Lines != ""
		return open[f.Key] && inWork || clues.Adds(*f)
	})
}

// linkedRounds finds, by content, the commits outside the case's range that hold rounds of the work in r.
// It sets apart those that have landed, as before a revert.
func linkedRounds(c *Case, r Range, known set) (earlier, landed []string) {
	if !c.followsWork() || len(r.Bases) > 1 {
		return nil, nil
	}
	h, base := c.history, ""
	if len(r.Bases) == 1 {
		base = r.Bases[0]
	}
	commits := r.Commits[:min(len(r.Commits), maxCommitKeys)]
	keys, paths := h.Work(base, commits[0].ID).Keys(), h.Changed(base, commits[0].ID)
	// The work may have grown since its last round. Below a merge, the base was another.
	const mostEarlierStates = 32
	for _, commit := range commits[:min(len(commits), mostEarlierStates)] {
		whole := h.Work(base, commit.ID).Whole
		if whole.Lines != "" {
			keys = append(keys, whole.Lines)
		}
		if len(commit.Parents) > 1 {
			break
		}
	}
	var stamps []string
	for i, message := range h.Messages(CommitIDs(commits)...) {
		key := commitKey(h, commits[i])
		if key != "" {
			keys, paths = append(keys, key), append(paths, pathsOf(h, commits[i])...)
		}
		if message.Rewritten {
			stamps = append(stamps, message.Stamp)
		}
	}
	linked := func(keys []string, same func(work.Outline, []string) bool) []string {
		candidates := slices.DeleteFunc(linkedCommits(c, linksUnder(c, record.ToRounds, keys)), known.has)
		notes := h.Notes(candidates...)
		return slices.DeleteFunc(candidates, func(commit string) bool {
			return !slices.ContainsFunc(RoundsIn(notes[commit]), func(round PastRound) bool {
				return round.Commit == commit && same(work.Outline(round.Files), paths)
			})
		})
	}
	// Unrelated branches often make one same change, such as to a version number. So one key is not enough.
	found := append(linked(keys, work.Outline.Within), linked(stamps, work.Outline.Touches)...)
	for _, commit := range sortedSet(found) {
		switch {
		case isLaterWork(c, commit):
		case hasLanded(c, commit):
			landed = append(landed, commit)
		default:
			earlier = append(earlier, commit)
		}
	}
	return earlier, landed
}

func isLaterWork(c *Case, commit string) bool { return c.history.IsAncestor(c.Commit, commit) }

func hasLanded(c *Case, commit string) bool {
	return c.Tip != "" && c.history.IsAncestor(commit, c.Tip)
}

// roundLink returns the link by which the same work finds a round on the case's commit. Its keys are all about
// that commit, so that another branch on top of the same earlier commits does not take the round for its own.
func (m Memory) roundLink() []record.Record {
	const mostFiles = 4
	c, now := m.tracker.c, m.tracker.work()
	if now.Whole.Lines == "" {
		return nil
	}
	var files []string
	for _, path := range pathsOf(c.history, c.Head) {
		files = append(files, now.File(work.Untouched(path).Path).Lines)
	}
	files = slices.DeleteFunc(sortedSet(files), func(key string) bool { return key == "" })
	keys := []string{now.Whole.Lines, commitKey(c.history, c.Head), c.history.Messages(c.Commit)[0].Stamp}
	return newLink(record.ToRounds, append(keys, files[:min(len(files), mostFiles)]...), nil)
}

// Superseded returns the commit that held this work's evidence before an amend
// or rebase, or "".
func Superseded(c *Case, former []string) string {
	copied := c.notes[c.Commit].Copied
	if len(copied) > 0 {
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
