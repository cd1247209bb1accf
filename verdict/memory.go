package verdict

import (
	"cmp"
	"slices"

	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/work"
)

// Clues is what a History does not tell of the work and where it has been. They find an
// earlier round whose content has changed. The zero Clues will do.
type Clues struct {
	PreviousTips []string // where the branch pointed before, newest first
	// ResetSince reports whether the branch was reset after it held the commit, and so may hold other work now.
	ResetSince func(commit string) bool
	// Adds reports whether the range adds the line that the finding points at.
	Adds func(record.Finding) bool

	AddedLines []work.Line // by the range
	// BaseHas returns those of the lines that any file of the merge base has. AddedLines needs it.
	BaseHas func(lines []string) []string
}

// Memory is what the earlier rounds of the same work left for the next one. The zero Memory is of none.
type Memory struct {
	Findings []Standing
	Rounds   []PastRound // oldest first; for a stack of branches, those of each

	tracker    *tracker
	addedLines []work.Line
	orphans    []Commit // of the same work, which the branch no longer contains
}

// Remember finds the earlier rounds of the case's work: in its range, through the clues, and by content.
func Remember(c *Case, clues Clues) Memory {
	m := Memory{tracker: newTracker(c, c.followsWork()), addedLines: clues.AddedLines}
	holders, dropped := m.followReflog(clues)
	holders = append(holders, CommitIDs(c.holders())...)
	m.Rounds = Rounds(c.history, holders...)
	follow := func(linked []string) {
		if len(linked) > 0 {
			holders = append(holders, linked...)
			m.Rounds = Rounds(c.history, holders...)
		}
	}
	earlier, landed := linkedRounds(c, c.Range, setOf(m.Commits()))
	follow(earlier)
	known := setOf(m.Commits())
	for _, round := range Rounds(c.history, landed...) { // their findings ended before the work landed
		known[round.Commit] = true
	}
	follow(m.followCopies(clues, known))
	for i, round := range m.Rounds {
		m.Rounds[i].Rewritten = !inRange(c, round.Commit)
	}
	m.takeFindings(dropped)
	m.Findings = slices.DeleteFunc(m.tracker.standing(), func(s Standing) bool {
		// What was decided about a file that the work has left behind need not be said again.
		return !s.Open() && !inRange(c, s.Commit) && s.Since == ItsFile && s.File != record.MessageFile &&
			work.Parse(s.Change).Lines != "" && m.tracker.changeTo(s.Finding).Lines == ""
	})
	m.nameFiles()
	return m
}

// Commits lists the commits of the earlier rounds, newest first. Some may be gone from this clone.
func (m Memory) Commits() []string {
	var commits []string
	seen := set{}
	for _, round := range slices.Backward(m.Rounds) {
		if !seen[round.Commit] {
			seen[round.Commit] = true
			commits = append(commits, round.Commit)
		}
	}
	return commits
}

// Quoted lists the commits whose content the earlier rounds and findings may quote.
func (m Memory) Quoted() []string {
	commits := m.Commits()
	for _, f := range m.Findings {
		commits = append(commits, f.source.WordsSource()...)
	}
	return sortedSet(commits)
}

// lastRounds lists the rounds that no other follows.
func (m Memory) lastRounds() []PastRound {
	followed := set{}
	for _, round := range m.Rounds {
		for _, ref := range round.Previous {
			followed[ref] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(m.Rounds), func(r PastRound) bool { return followed[r.Ref()] })
}

// takeFindings reads what stood after the last rounds that are outside the range.
// A review that counts restates all that stands; behind any other round there may be more.
func (m *Memory) takeFindings(dropped func(record.Finding) bool) {
	t, c := m.tracker, m.tracker.c
	byRef, sources, visited := map[string]PastRound{}, set{}, set{}
	for _, round := range m.Rounds {
		byRef[round.Ref()] = round
	}
	todo := m.lastRounds()
	for len(todo) > 0 {
		round := todo[0]
		todo = todo[1:]
		// In format 1 no round names another, so only the numbers show which came last.
		superseded := round.source.FirstFormat() && round.Number < m.Rounds[len(m.Rounds)-1].Number
		if visited[round.ID] || round.ID == "" || superseded {
			continue
		}
		visited[round.ID], sources[round.Commit] = true, true
		if round.source.Review == nil || !t.counts(round.source) {
			for _, ref := range round.Previous {
				todo = append(todo, byRef[ref])
			}
		}
	}
	notes := c.history.Notes(append(sources.sorted(), CommitIDs(m.orphans)...)...)
	for _, orphan := range m.orphans {
		t.learn(notes[orphan.ID], func(r record.Record) bool { return r.Result != record.Fixed })
		if len(RoundsIn(notes[orphan.ID])) == 0 { // in format 1, a review with no verdict left only findings
			sources[orphan.ID] = true
		}
	}
	before := len(t.raised)
	for _, commit := range slices.DeleteFunc(sources.sorted(), func(id string) bool { return inRange(c, id) }) {
		t.learn(notes[commit], anyRecord)
		t.raised = append(t.raised, slices.DeleteFunc(t.leftOn(commit, notes[commit]), func(r raised) bool {
			return dropped(*r.Finding) && t.since(r) == ItsFile && (t.waiver(r.Finding.Key) != nil || t.withdrawn(*r.Finding))
		})...)
	}
	t.followFindings(t.raised[before:])
}

// leftOn lists the blocking findings on a commit outside the range, but those that a later review of it fixed.
func (t *tracker) leftOn(commit string, note record.Note) []raised {
	reviews := t.c.recordsIn(note, record.KindReview)
	findings := blocking(Commit{ID: commit}, slices.Clone(t.c.recordsIn(note, record.KindFinding)), reviews)
	return slices.DeleteFunc(findings, func(r raised) bool {
		return r.Tree == "" && t.since(r) == ItsFile && slices.ContainsFunc(reviews, func(review record.Record) bool {
			return slices.Contains(review.Review.Fixed, r.Finding.Key) && t.counts(review)
		})
	})
}

// nameFiles gives each finding the name that its file has in the work, where that is another or came without words.
func (m *Memory) nameFiles() {
	t, c := m.tracker, m.tracker.c
	if !c.followsWork() || len(m.Findings) == 0 {
		return
	}
	byFileID, byPath := map[record.Digest]string{}, map[string]string{}
	for _, path := range c.history.Changed(c.MergeBase(), c.Commit) {
		byFileID[record.DigestOf(path)], byPath[work.Untouched(path).Path] = path, path
	}
	for i, f := range m.Findings {
		then := work.Parse(f.Change)
		renamed, raisedOn := t.newName(f.Finding), byPath[then.Path]
		switch {
		case renamed != "" && f.Open():
			m.Findings[i].File = renamed
		case f.File == "":
			m.Findings[i].File = byFileID[f.FileID()]
		case raisedOn != "" && changeOf(t.work(), f.File, nil).Lines == "": // it was renamed, and then back
			m.Findings[i].File = raisedOn
		case f.Open() && f.Since == ItsFile && then.Content != "" && t.blobs()[raisedOn] == "": // renamed and edited
			m.Findings[i].File = cmp.Or(m.fileThatAdds(f.Finding), f.File)
		}
	}
}

// Revocable lists the ids that a revocation of the waivers of something must name.
func (m Memory) Revocable(of string) []string {
	c := m.tracker.c
	waivers := m.tracker.ofKind(of, record.KindWaiver)
	if of == record.WaivePolicy || of == record.WaiveReview {
		waivers = c.records(c.Commit, record.KindWaiver)
	}
	var ids []string
	for _, r := range c.standingWaivers(waivers) {
		if r.Waiver.Of == of {
			ids = append(ids, r.ID, r.Waiver.Origin)
		}
	}
	return slices.DeleteFunc(sortedSet(ids), func(id string) bool { return id == "" })
}
