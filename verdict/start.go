package verdict

import (
	"maps"
	"slices"

	"example.com/git-twoengines/verdict/record"
)

// Start is accepted work, Base..Commit, that a delta review need not be shown again.
type Start struct {
	Base, Commit string
	Reviews      []record.Record // from Commit back to its merge base

	coverage *Coverage
}

// PlannedReview is the review that wants to start from earlier ones.
type PlannedReview struct {
	Base     string
	Rules    record.Digest
	Builders []string
	Makers   record.Makers // of the builders
	Dual     bool          // the user asked for two engines
	Findings []Standing    // what it will be told of earlier rounds
}

// Starts returns those of the commits whose ACCEPT the planned review of c may
// build on, in their order. Each is decided anew, as if it were to merge today.
func Starts(c *Case, planned PlannedReview, commits []string) []Start {
	// An open finding may be about any part of the work, also one that was accepted once.
	if c.Landed() || len(OpenOnly(planned.Findings)) > 0 {
		return nil
	}
	var starts []Start
	newBuilders := slices.Clone(planned.Builders)
	for _, commit := range commits {
		start, ok := acceptedStart(c, planned, commit)
		if !ok {
			continue
		}
		starts = append(starts, start)
		for _, review := range start.Reviews {
			newBuilders = slices.DeleteFunc(newBuilders, func(name string) bool { return slices.Contains(review.Review.Builders, name) })
		}
	}
	starts = slices.DeleteFunc(starts, func(s Start) bool { return !s.independent(newBuilders, planned.Makers, planned.Dual) })

	// A branch may be stacked on the review's base or on an earlier start.
	below := []string{planned.Base}
	for i := range starts {
		for _, commit := range below {
			starts[i].beginAt(commit)
		}
		below = append(below, starts[i].Commit)
	}
	return slices.DeleteFunc(starts, func(s Start) bool { return s.Base == s.Commit })
}

func acceptedStart(c *Case, planned PlannedReview, commit string) (Start, bool) {
	sameRules := func(r record.Record) bool { return r.Kind == record.KindReview && r.Review.Rules == planned.Rules }
	if commit == c.Commit || !slices.ContainsFunc(c.history.Notes(commit)[commit].Records, sameRules) {
		return Start{}, false
	}
	q := c.Question
	q.Commit = commit
	old := Open(c.history, q)
	if old.Landed() || old.RangeProblem() != nil {
		return Start{}, false
	}
	d := old.decide()
	// Tests and checks are run again anyway. Any other problem is a doubt about the ACCEPT.
	doubted := slices.ContainsFunc(d.Problems, func(p Problem) bool { return !aboutRuns(p.Code) })
	// Without its words, a record does not say which files went unseen.
	unusable := slices.ContainsFunc(d.Reviews, func(r record.Record) bool { return !sameRules(r) || r.Wordless })
	// A waived finding that the new record does not restate would be lost, and nobody would raise it again.
	forgotten := slices.ContainsFunc(d.Findings, func(f Standing) bool {
		return !slices.ContainsFunc(planned.Findings, func(known Standing) bool { return known.Key == f.Key })
	})
	start := Start{Base: old.MergeBase(), Commit: commit, Reviews: d.Reviews, coverage: old.Coverage()}
	return start, len(d.Reviews) > 0 && !doubted && !unusable && !forgotten
}

func aboutRuns(code Code) bool {
	return slices.Contains([]Code{NoTests, TestsFailed, FewerTests, NoCheck, CheckFailed}, code)
}

// independent reports whether the reviews would count if the builders that have
// come to light since had written the accepted work.
func (s Start) independent(newBuilders []string, makers record.Makers, dual bool) bool {
	byCommit := map[string][]record.Record{}
	for _, review := range s.Reviews {
		details := *review.Review
		details.Builders = slices.Concat(details.Builders, newBuilders)
		details.BuilderMakers = record.Makers{}
		maps.Copy(details.BuilderMakers, makers)
		maps.Copy(details.BuilderMakers, review.Review.BuilderMakers)
		if dual { // then no maker is enough by itself
			details.Builders = append(details.Builders, details.Engines...)
			maps.Copy(details.BuilderMakers, details.Makers)
		}
		review.Review = &details
		byCommit[review.Commit] = append(byCommit[review.Commit], review)
	}
	for _, reviews := range byCommit {
		if s.coverage.lacksEngine(reviews) != nil {
			return false
		}
	}
	return true
}

// beginAt leaves out the work up to commit, if that lies between Base and Commit.
func (s *Start) beginAt(commit string) {
	if _, inRange := s.coverage.inRange[commit]; inRange && (s.Base == "" || s.coverage.reaches(commit, s.Base)) {
		s.Base = commit
	}
}
