package verdict

import (
	"cmp"
	"slices"

	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/work"
)

// Since says how the work has changed since a finding was raised, which decides what can end it.
type Since int

// From the least changed to the most.
const (
	Unchanged  Since = iota // only a person, or the engine that raised it after a reply
	OtherFiles              // also a review that calls it fixed by id
	ItsFile                 // also a review that is shown it and does not raise it again
)

// Standing is a blocking finding that is not fixed.
type Standing struct {
	record.Finding
	Commit string `json:"commit"` // the newest commit that carries it
	Since  Since  `json:"-"`
	// Pinned means that the work has not changed since it was raised, so no review can clear it.
	Pinned bool           `json:"pinned"`
	Waiver *record.Record `json:"waiver,omitempty"`

	Reply   *record.Record  `json:"reply,omitempty"`   // the builder's, if it waits for its hearing
	Rulings []record.Record `json:"rulings,omitempty"` // what its engines said to replies
	// Upheld means that it has had its one hearing on this work.
	Upheld    bool `json:"upheld,omitempty"`
	Withdrawn bool `json:"withdrawn,omitempty"`

	// PassedOver means that a review of this commit was shown it and left it open by saying nothing.
	PassedOver bool `json:"-"`
	source     record.Record
}

// Open reports whether the finding still blocks.
func (s Standing) Open() bool { return s.Waiver == nil && !s.Withdrawn }

// OpenOnly keeps the findings that still block.
func OpenOnly(findings []Standing) []Standing {
	return slices.DeleteFunc(slices.Clone(findings), func(s Standing) bool { return !s.Open() })
}

// Findings lists the open, waived and withdrawn findings on the range's commits,
// and on its content wherever that was reviewed.
func (c *Case) Findings() []Standing { return trackerOf(c).standing() }

// standing judges each record of a finding, and keeps for each key the one that is hardest to end.
func (t *tracker) standing() []Standing {
	var found []Standing
	at := map[string]int{}
	for _, r := range t.raised {
		since := t.since(r)
		if t.fixed(r, since) {
			continue
		}
		s := t.describe(r, since)
		if s.Title == "" {
			s.Reply = nil // no engine can judge a reply to a finding whose text it cannot be shown
		}
		i, listed := at[s.Key]
		switch {
		case !listed:
			at[s.Key], found = len(found), append(found, s)
		case s.outranks(found[i]):
			found[i] = s
		}
	}
	slices.SortFunc(found, func(a, b Standing) int {
		return cmp.Or(cmp.Compare(a.Severity.Rank(), b.Severity.Rank()), cmp.Compare(a.File, b.File),
			cmp.Compare(a.Line, b.Line), cmp.Compare(a.Key, b.Key))
	})
	return found
}

func (s Standing) outranks(other Standing) bool {
	switch {
	case s.Open() != other.Open():
		return s.Open()
	case s.Since != other.Since:
		return s.Since < other.Since
	}
	return other.Title == "" && s.Title != ""
}

// raised is one record of a blocking finding.
type raised struct {
	record.Record
	holder string // the commit in whose note, or whose tree's note, it was found
}

// on reports whether the finding was raised on exactly this commit's content.
func (r raised) on(commit Commit) bool {
	return r.Tree == commit.Tree && (r.Finding.File != record.MessageFile || r.Commit == commit.ID)
}

func (t *tracker) since(r raised) Since {
	f := r.Finding
	switch {
	case r.on(t.c.Head):
		return Unchanged
	// Without digests on both sides, as in format 1, any new content is a change.
	case f.Work == "" || !t.readsFiles():
		return ItsFile
	}
	unchanged := t.work().Whole.Same(work.Parse(f.Work))
	switch {
	case t.newName(*f) != "": // a new name can be the fix, but a review must say so
		return OtherFiles
	case f.Change == "" && !unchanged, f.Change != "" && !t.changeTo(*f).Same(work.Parse(f.Change)):
		return ItsFile
	case unchanged:
		return Unchanged
	}
	return OtherFiles
}

// changeTo returns what the work now does to the finding's file.
func (t *tracker) changeTo(f record.Finding) work.Change {
	if f.File != record.MessageFile {
		return t.work().File(work.Parse(f.Change).Path)
	}
	return t.commitsChange()
}

// readCommits is the change that a finding on a commit message is about. Such a finding can also be about what only
// the history keeps, so this takes in what each commit does to a file that a later one changes again or drops.
func (t *tracker) readCommits() work.Change {
	c := t.c
	var texts []string
	changedLater := set{}
	for i, message := range c.history.Messages(CommitIDs(c.Commits)...) {
		texts = append(texts, message.Text)
		for _, file := range ownWork(c.history, c.Commits[i]).Files {
			if changedLater[file.Path] || t.work().File(file.Path).Lines == "" {
				texts = append(texts, file.Lines)
			}
			changedLater[file.Path] = true
		}
	}
	return work.OfMessages(record.MessageFile, texts)
}

// fixed reports whether a review that came after the record has ended its finding.
func (t *tracker) fixed(r raised, since Since) bool {
	if since == Unchanged {
		return false
	}
	for _, fixer := range slices.Backward(t.fixers[r.Finding.Key]) { // the nearest is the quickest to reach it
		if since == ItsFile && !r.on(fixer) && t.c.reaches(fixer.ID, r.holder) {
			return true
		}
	}
	return t.fixedByID(r, since) != nil
}

// fixedByID returns the ruling that calls the finding fixed by other files, unless that fix has been undone.
func (t *tracker) fixedByID(r raised, since Since) *record.Record {
	return latest(only(t.about[r.Finding.Key], func(ruling record.Record) bool {
		if ruling.Result != record.Fixed || !t.c.trusted(ruling) {
			return false
		}
		if inRange(t.c, r.holder) && inRange(t.c, ruling.Commit) && !t.c.reaches(ruling.Commit, r.holder) {
			return false // it was raised again after that
		}
		return since == ItsFile || work.Outline(r.Finding.Files).StillDiffers(work.Outline(ruling.Ruling.Files), t.work())
	}))
}

// blocks reports whether a finding on a commit of the range keeps that commit's reviews from counting.
func (t *tracker) blocks(commit Commit) bool {
	return slices.ContainsFunc(t.byHolder[commit.ID], func(r raised) bool {
		key := r.Finding.Key
		fixedThere := slices.ContainsFunc(t.fixers[key], func(fixer Commit) bool { return fixer.ID == commit.ID })
		return (r.on(commit) || !fixedThere) && t.waiver(key) == nil && !t.withdrawn(*r.Finding)
	})
}

// CommitIDs lists the commits' ids.
func CommitIDs(commits []Commit) []string {
	ids := make([]string, len(commits))
	for i, commit := range commits {
		ids[i] = commit.ID
	}
	return ids
}
