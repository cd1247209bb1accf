package verdict

import (
	"slices"

	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/policy"
	"example.com/git-twoengines/verdict/record"
)

// Question names a commit and what it would land on.
type Question struct {
	Commit string
	Tip    string // the landed tip; empty if the target does not exist yet
	Local  string // the local target branch, if it exists

	// Unfetched means that this clone leaves the target out of its fetches,
	// so that an empty Tip does not mean a first push.
	Unfetched bool
	// Unpublished means that the commit is the tip of a target that no remote has.
	Unpublished bool
	// Inherited is the branch that the target was cut from or renamed from. What landed there has landed here.
	Inherited Branch

	advice.Subject

	beforeMergeOnly bool // leave out what was recorded once the commit was on the target
}

// PolicySource says whose rules judge a commit.
type PolicySource string

// The sources of a policy, by rule 10 of docs/design.md.
const (
	NoPolicy     PolicySource = "none"
	LandedPolicy PolicySource = "landed"
	LocalPolicy  PolicySource = "local"
	OwnPolicy    PolicySource = "own" // the range's tests and checks, as nothing has landed yet
	WaivedPolicy PolicySource = "waived"
)

// Case is a commit, the range it brings, the rules that apply and the evidence
// on all of it.
type Case struct {
	Question
	Range
	Head   Commit
	Policy policy.File
	Source PolicySource

	history History
	inRange map[string]Commit
	heights map[string]int // nil until heightOf has worked them out
	notes   map[string]record.Note
	// past is set when a landed commit is judged by the tip of its day.
	past bool
	// signersFrom is nil until SignersFrom has worked it out.
	signersFrom []string
	tracked     *tracker // nil until trackerOf has made it
	survey      *survey  // nil unless an audit has narrowed the case
}

// Open gathers the case for a question.
func Open(h History, q Question) *Case { return open(h, q, false) }

func open(h History, q Question, past bool) *Case {
	if audit, ok := h.(*narrowing); ok {
		return audit.open(q, past)
	}
	return newCase(h, q, past)
}

func newCase(h History, q Question, past bool) *Case {
	c := &Case{Question: q, Range: h.Range(q.Tip, q.Commit), Head: h.Commit(q.Commit), history: h, past: past}
	c.inRange = make(map[string]Commit, len(c.Commits))
	for _, commit := range c.holders() {
		c.inRange[commit.ID] = commit
	}
	c.notes = h.Notes(noteHolders(c.holders())...)
	c.Policy, c.Source = choosePolicy(c)
	return c
}

func noteHolders(commits []Commit) []string {
	objects := make([]string, 0, 2*len(commits))
	for _, commit := range commits {
		objects = append(objects, commit.ID, commit.Tree)
	}
	return objects
}

// holders are the commits whose notes matter, children first.
func (c *Case) holders() []Commit {
	if c.Landed() {
		return []Commit{c.Head}
	}
	return c.Commits
}

// Landed reports whether the tip already contains the commit.
func (c *Case) Landed() bool { return len(c.Commits) == 0 }

// MergeBase is where the range starts; "" is the empty tree.
func (c *Case) MergeBase() string {
	if len(c.Bases) == 0 {
		return ""
	}
	return c.Bases[0]
}

// RulesCommit is the commit that supplies the reviewer's project rules, or "".
func (c *Case) RulesCommit() string {
	switch c.Source {
	case WaivedPolicy:
		return c.Commit
	case LocalPolicy:
		return c.Local
	default:
		return c.Tip
	}
}

// records returns the records of one kind on a commit or tree. A landing is
// judged without what was recorded after it. The result is read-only.
func (c *Case) records(object string, kind record.Kind) []record.Record {
	return c.recordsIn(c.notes[object], kind)
}

func (c *Case) recordsIn(note record.Note, kind record.Kind) []record.Record {
	var kept, onItself []record.Record
	all := note.Records
	for i := range all {
		r := &all[i]
		switch {
		case r.Kind != kind || c.leavesOut(r, c.past):
		case !c.past || r.Tip == c.Tip || r.Tip == "" || !c.history.IsAncestor(c.Commit, r.Tip):
			if kept == nil {
				kept = all[i : i+1 : i+1] // usually the only one, so not copied
			} else {
				kept = append(kept, *r)
			}
		case r.Tip == c.Commit:
			onItself = append(onItself, *r)
		}
	}
	// On a target with no remote every commit is its own tip, so those are the only runs it can have.
	if len(kept) == 0 && (kind == record.KindTest || kind == record.KindCheck) {
		return onItself
	}
	return kept
}

// standing drops the records that another one replaces. Anyone may take away
// a favourable record; an adverse one gives way only where clears agrees.
func standing(records []record.Record, clears func(by, adverse record.Record) bool) []record.Record {
	replacers := map[string][]record.Record{}
	for _, r := range records {
		for _, id := range r.Replaces {
			replacers[id] = append(replacers[id], r)
		}
	}
	return only(records, func(r record.Record) bool {
		return r.Result != record.Withdrawn && r.Result != record.Revoked &&
			!slices.ContainsFunc(replacers[r.ID], func(by record.Record) bool { return r.Favourable() || clears(by, r) })
	})
}

// reaches reports whether ancestor is from, or one of its ancestors in the
// range, or a parent of one of those.
func (c *Case) reaches(from, ancestor string) bool {
	// No commit leads to one that is listed before it.
	lowest := heightOf(c, ancestor)
	if heightOf(c, from) < lowest {
		return false
	}
	seen := map[string]bool{}
	for todo := []string{from}; len(todo) > 0; {
		id := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if id == ancestor {
			return true
		}
		if !seen[id] && heightOf(c, id) > lowest {
			seen[id] = true
			todo = append(todo, c.inRange[id].Parents...)
		}
	}
	return false
}

// heightOf counts the commits that are listed from this one to the end of the range. It is 0 for one outside.
func heightOf(c *Case, commit string) int {
	if c.heights == nil {
		c.heights = make(map[string]int, len(c.holders()))
		for i, holder := range c.holders() {
			c.heights[holder.ID] = len(c.holders()) - i
		}
	}
	return c.heights[commit]
}

// latest picks the record to show among several that count alike. The id
// breaks ties, so that every clone picks the same one.
func latest(records []record.Record) *record.Record {
	var last *record.Record
	for i, r := range records {
		if last == nil || r.Time.After(last.Time) || r.Time.Equal(last.Time) && r.ID > last.ID {
			last = &records[i]
		}
	}
	return last
}

// only filters records. They are large, so the result shares their array where it can, and is read-only.
func only(records []record.Record, keep func(record.Record) bool) []record.Record {
	var kept []record.Record
	for i := range records {
		switch {
		case !keep(records[i]):
		case kept == nil:
			kept = records[i : i+1 : i+1]
		default:
			kept = append(kept, records[i])
		}
	}
	return kept
}

// IDs lists the records' ids.
func IDs(records []record.Record) []string {
	ids := make([]string, len(records))
	for i, r := range records {
		ids[i] = r.ID
	}
	return ids
}
