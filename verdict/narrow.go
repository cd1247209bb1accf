package verdict

import "slices"

// narrowing is the History of an audit. An audit decides a commit, then its parent, and so on, and
// each of those ranges is the last one without its newest commit. So it narrows the last case where
// it can, and a branch takes linear time. The decisions are the same as from a new case.
type narrowing struct {
	History
	recent []*Case // newest first; a landed commit is tried against several tips
}

const recentCases = 4

// suffix returns the commits that the case has from commit on, if a straight line leads there.
func suffix(c *Case, commit string) ([]Commit, bool) {
	if !inRange(c, commit) {
		return nil, false
	}
	at := slices.IndexFunc(c.Commits, func(next Commit) bool { return next.ID == commit || len(next.Parents) != 1 })
	if at < 0 || c.Commits[at].ID != commit {
		return nil, false
	}
	return c.Commits[at:], true
}

func (n *narrowing) knownRange(tip, commit string) (Range, bool) {
	for _, c := range n.recent {
		commits, found := suffix(c, commit)
		if found && c.Tip == tip {
			return Range{Commits: commits, Bases: c.Bases, Cut: c.Cut}, true
		}
	}
	return Range{}, false
}

func (n *narrowing) Range(tip, commit string) Range {
	if r, ok := n.knownRange(tip, commit); ok {
		return r
	}
	return n.History.Range(tip, commit)
}

func (n *narrowing) IsAncestor(ancestor, descendant string) bool {
	r, _ := n.knownRange(ancestor, descendant)
	return slices.Contains(r.Bases, ancestor) || n.History.IsAncestor(ancestor, descendant)
}

// open returns a case that is good until the next call.
func (n *narrowing) open(q Question, past bool) *Case {
	for _, c := range n.recent {
		other := c.Question
		other.Commit, other.Rev = q.Commit, q.Rev
		if other == q && c.past == past && narrow(c, q) {
			return c
		}
	}
	c := newCase(n, q, past)
	if len(c.Commits) > 1 {
		n.recent = slices.DeleteFunc(n.recent, func(old *Case) bool { return old.Tip == q.Tip && inRange(old, q.Commit) })
		n.recent = slices.Insert(n.recent[:min(len(n.recent), recentCases-1)], 0, c)
	}
	return c
}

// narrow makes c the case of an earlier commit, if it can.
func narrow(c *Case, q Question) bool {
	commits, found := suffix(c, q.Commit)
	if !found || c.survey == nil && !surveyRange(c) {
		return false
	}
	s := c.survey
	wasBlocked, source, signers := blockedCommits(c), c.Source, c.SignersFrom()
	sameRules := samePolicy(c.history, c.Commit, q.Commit)
	for _, passed := range c.Commits[:len(c.Commits)-len(commits)] {
		delete(c.inRange, passed.ID)
	}
	for len(s.notable) > 0 && !inRange(c, s.notable[0].ID) {
		s.notable = s.notable[1:]
	}
	c.Question, c.Commits, c.Head = q, commits, c.history.Commit(q.Commit)
	c.signersFrom, c.tracked = nil, nil
	c.Policy, c.Source = choosePolicy(c)

	// What is known of the earlier commits' reviews holds while the same rules and findings bear on them.
	sameRules = sameRules && c.Source == source && slices.Equal(signers, c.SignersFrom())
	wasBlocked = slices.DeleteFunc(wasBlocked, func(id string) bool { return !inRange(c, id) })
	if !sameRules || !slices.Equal(wasBlocked, blockedCommits(c)) {
		s.coverage = newCoverage(c)
	}
	if s.coverage.known[c.Commit].whyNot != nil {
		delete(s.coverage.known, c.Commit) // the reason was worded for a later commit
	}
	return true
}

func blockedCommits(c *Case) []string {
	var blocked []string
	for _, commit := range notable(c) {
		if trackerOf(c).blocks(commit) {
			blocked = append(blocked, commit.ID)
		}
	}
	return blocked
}
