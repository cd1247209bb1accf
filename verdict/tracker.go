package verdict

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/work"
)

// tracker gathers the records that say where a case's findings stand.
type tracker struct {
	c         *Case
	byContent bool // other commits' findings are looked for

	// These are read only when a finding needs them.
	work           func() work.Work
	blobs          func() map[string]string // of the changed files, by path
	baseBlobs      func() set
	commitsChange  func() work.Change
	pathsByContent func() map[string][]string

	raised   []raised // children before parents, then those outside the range
	byHolder map[string][]raised
	about    map[string][]record.Record // waivers, replies and rulings, by the finding's key
	fixers   map[string][]Commit        // by key, the commits whose reviews say that it is fixed
	seen     map[string]bool            // ids of the records in about
}

// followsWork reports whether the case has a range that has yet to land. History is judged by the records on
// its own commits, whose reviews restated all that they were told, so an audit seldom reads files.
func (c *Case) followsWork() bool { return !c.past && !c.Landed() }

func trackerOf(c *Case) *tracker {
	if c.tracked == nil {
		c.tracked = newTracker(c, mayBeFlagged(c))
	}
	return c.tracked
}

// mayBeFlagged reports whether another commit may have a finding on what the range brings. A landing's
// review restated the findings from before its tip, so for history only those raised at that tip are left.
func mayBeFlagged(c *Case) bool {
	if c.Landed() || c.past && len(filedUnder(c.history, c.Commit, []string{work.TipKey(c.Tip)})) == 0 {
		return false
	}
	return !knownUnflagged(c) && changesFlaggedFile(c.history, c.MergeBase(), c.Commit)
}

// newTracker reads the notes of the range. With byContent it also reads the changed files, to find other commits' findings.
func newTracker(c *Case, byContent bool) *tracker {
	t := &tracker{
		c: c, byContent: byContent, byHolder: map[string][]raised{}, about: map[string][]record.Record{},
		fixers: map[string][]Commit{}, seen: map[string]bool{},
	}
	t.work = sync.OnceValue(func() work.Work {
		if !t.readsFiles() {
			return work.Work{}
		}
		return c.history.Work(c.MergeBase(), c.Commit)
	})
	t.blobs = sync.OnceValue(func() map[string]string { return c.history.Blobs(c.MergeBase(), c.Commit) })
	t.baseBlobs = sync.OnceValue(func() set {
		if c.MergeBase() == "" {
			return nil
		}
		return setOf(slices.Collect(maps.Values(c.history.Blobs("", c.MergeBase()))))
	})
	t.commitsChange = sync.OnceValue(t.readCommits)
	t.pathsByContent = sync.OnceValue(t.findPathsByContent)
	for _, holder := range notable(c) {
		if len(c.notes[holder.ID].Records)+len(c.notes[holder.Tree].Records) == 0 {
			continue
		}
		stored := slices.Concat(c.records(holder.ID, record.KindFinding), c.records(holder.Tree, record.KindFinding))
		t.byHolder[holder.ID] = blocking(holder, stored, c.records(holder.ID, record.KindReview))
		t.raised = append(t.raised, t.byHolder[holder.ID]...)
		t.learn(c.notes[holder.ID], anyRecord)
		t.learn(c.notes[holder.Tree], anyRecord)
		for _, review := range c.standingReviews(holder.ID) {
			if len(review.Review.Fixed) > 0 && t.counts(review) {
				for _, key := range review.Review.Fixed {
					t.fixers[key] = append(t.fixers[key], holder)
				}
			}
		}
	}
	if byContent {
		t.followContent()
	}
	t.followFindings(t.raised)
	return t
}

func (t *tracker) readsFiles() bool { return t.byContent || t.c.followsWork() }

func anyRecord(record.Record) bool { return true }

func (t *tracker) counts(review record.Record) bool {
	return len(t.c.allowedEngines(review)) > 0 && t.c.trusted(review)
}

// blocking lists the blocking findings among those stored on a commit, newest
// first, with a stand-in for each one that a review names and the note lacks.
func blocking(holder Commit, stored, reviews []record.Record) []raised {
	slices.SortFunc(stored, func(a, b record.Record) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID)) })
	var findings []raised
	blocks := map[string]bool{}
	for _, r := range stored {
		blocks[r.ID] = r.Finding.Blocks
		if r.Finding.Blocks {
			findings = append(findings, raised{r, holder.ID})
		}
	}
	for _, review := range reviews {
		explained := review.Result != record.ChangesRequired
		for _, id := range review.Review.Findings {
			blocking, present := blocks[id]
			if !present {
				findings = append(findings, lost(id, review, holder))
			}
			explained = explained || blocking || !present
		}
		if !explained {
			findings = append(findings, lost(review.ID, review, holder))
		}
	}
	return findings
}

func lost(id string, review record.Record, holder Commit) raised {
	tree := cmp.Or(holder.Tree, review.Tree)
	return raised{holder: holder.ID, Record: record.Record{Commit: holder.ID, Tree: tree, Finding: &record.Finding{
		Key: id[:min(len(id), keyLength)], Severity: record.Blocker, Blocks: true, RaisedBy: review.Review.Engines,
		Title:    "a finding of this review is missing from the notes",
		Scenario: "Its line was deleted or damaged. git twoengines sync brings it back if a remote has it.",
	}}}
}

// learn takes in those waivers, replies and rulings of a note that wanted picks.
func (t *tracker) learn(note record.Note, wanted func(record.Record) bool) {
	for _, kind := range []record.Kind{record.KindWaiver, record.KindReply, record.KindRuling} {
		for _, r := range t.c.recordsIn(note, kind) {
			if !t.seen[r.ID] && wanted(r) {
				t.seen[r.ID] = true
				t.about[r.About()] = append(t.about[r.About()], r)
			}
		}
	}
}

// followContent adds the findings that other commits got on content that this range brings.
func (t *tracker) followContent() {
	c := t.c
	for _, r := range flaggedContent(c.history, c.MergeBase(), c.Commit) {
		found := raised{r, r.Commit}
		afterwards := c.past && r.Tip != "" && c.history.IsAncestor(c.Commit, r.Tip)
		if !afterwards && !inRange(c, r.Commit) && t.since(found) != ItsFile {
			t.raised = append(t.raised, found)
		}
	}
}

// followFindings adds what was decided about the findings on other commits with their content.
// That other files fixed one is left out: this range need not have those files.
func (t *tracker) followFindings(findings []raised) {
	followed := set{}
	for _, r := range findings {
		if followed[r.Finding.Key+r.Finding.Work] {
			continue
		}
		followed[r.Finding.Key+r.Finding.Work] = true
		commits := linkedCommits(t.c, linksUnder(t.c, record.ToFindings, contentKeys(*r.Finding)))
		notes := t.c.history.Notes(commits...)
		for _, commit := range commits {
			t.learn(notes[commit], func(about record.Record) bool {
				return about.About() == r.Finding.Key && (about.Result != record.Fixed || t.c.past)
			})
		}
	}
}
