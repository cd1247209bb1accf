package verdict

import (
	"slices"

	"example.com/git-twoengines/verdict/record"
)

// survey is what one pass over a range finds out for all the narrower ones.
type survey struct {
	// notable leaves out the commits that bear on later ones only through their ACCEPTs and builders.
	notable []Commit
	// builders gives, for each name, the length of the shortest range that has it.
	builders map[string]int
	coverage *Coverage
	// unflaggedAt is a commit of whose changed files none has ever had a finding.
	unflaggedAt string
}

// notable lists, children first, the commits that may have findings, decisions on them,
// unreadable lines or new rules.
func notable(c *Case) []Commit {
	if c.survey == nil {
		return c.holders()
	}
	return c.survey.notable
}

// surveyRange gives up if a record was made when its target already held its commit:
// whether that counts depends on where the range ends.
func surveyRange(c *Case) bool {
	h := c.history
	s := &survey{builders: map[string]int{}, coverage: newCoverage(c)}
	all, notes := h.Notes(noteHolders(c.Commits)...), map[string]record.Note{}
	for _, object := range noteHolders(c.Commits) {
		notes[object] = all[object] // a walk forgets the note of a tree, which an older commit may share
	}
	c.notes = notes
	newer := set{}
	for i, commit := range c.Commits {
		newer[commit.ID] = true
		for _, r := range slices.Concat(notes[commit.ID].Records, notes[commit.Tree].Records) {
			if newer[r.Tip] || c.past && r.Tip != c.Tip && r.Tip != "" && h.IsAncestor(commit.ID, r.Tip) {
				return false
			}
		}
		for _, name := range namedBuilders(notes[commit.ID]) {
			s.builders[name] = len(c.Commits) - i
		}
		if isNotable(c, commit) {
			s.notable = append(s.notable, commit)
		}
	}
	if c.followsWork() {
		for i, message := range h.Messages(CommitIDs(c.Commits)...) {
			for _, name := range message.Engines {
				length, named := s.builders[name]
				if !named || len(c.Commits)-i < length {
					s.builders[name] = len(c.Commits) - i
				}
			}
		}
	}
	c.survey = s
	return true
}

func namedBuilders(note record.Note) []string {
	names := hookBuilders(note.Records)
	for _, r := range note.Records {
		if r.Review != nil {
			names = append(names, r.Review.Builders...)
		}
	}
	return names
}

func isNotable(c *Case, commit Commit) bool {
	plain := []record.Kind{record.KindTest, record.KindCheck, record.KindReview, record.KindBuilt, record.KindRound, record.KindLink}
	for _, note := range []record.Note{c.notes[commit.ID], c.notes[commit.Tree]} {
		if len(note.Unreadable) > 0 || slices.ContainsFunc(note.Records, func(r record.Record) bool {
			if r.Finding != nil {
				return r.Finding.Blocks
			}
			return !slices.Contains(plain, r.Kind) || r.Review != nil && len(r.Review.Fixed) > 0
		}) {
			return true
		}
	}
	if len(commit.Parents) != 1 || !inRange(c, commit.Parents[0]) || len(trackerOf(c).byHolder[commit.ID]) > 0 {
		return true
	}
	h, parent := c.history, commit.Parents[0]
	return !samePolicy(h, commit.ID, parent) || h.Signers(commit.ID) != h.Signers(parent)
}

// namesEveryBuilder reports whether the range is known to have no builder but those that the review names.
func namesEveryBuilder(c *Case, review record.Record) bool {
	if c.survey == nil {
		return false
	}
	for name, length := range c.survey.builders {
		if length <= len(c.Commits) && !slices.Contains(review.Review.Builders, name) {
			return false
		}
	}
	return true
}

// knownUnflagged reports whether the range is known to change no file that has had a finding.
// Only a file that differs from the last such commit can change that.
func knownUnflagged(c *Case) bool {
	s := c.survey
	if s == nil {
		return false
	}
	sameAnswer := s.unflaggedAt != "" && !changesFlaggedFile(c.history, s.unflaggedAt, c.Commit)
	if !sameAnswer && changesFlaggedFile(c.history, c.MergeBase(), c.Commit) {
		return false
	}
	s.unflaggedAt = c.Commit
	return true
}
