package verdict_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/answer"
	"example.com/git-twoengines/verdict/record"
)

// flag is what the rules say of one finding, worked out from the files' versions alone.
type flag struct {
	file        int              // -1 if it names none
	raised      []edits          // the work each time it was raised, the one that a round restated last at the end
	byDigest    map[string]edits // the same, by the digest in its records
	open        bool
	settled     bool // waived or withdrawn
	replied     bool
	calledFixed bool // by its id, at some time
}

func (f *flag) sameFile(a, b edits) bool {
	if f.file < 0 {
		return a == b
	}
	// Main's own content is no flagged content under another name.
	return a[f.file] == b[f.file] && (a[f.file] != 0 || a.name(f.file) == b.name(f.file))
}

// story plays a builder, a reviewer and a person, and holds what happens against the rules.
type story struct {
	*clone
	flags    map[string]*flag // by title
	pushed   map[string]bool
	reviewed []string // the commits of the branch at its last round
	lastWork edits
	calls    int
	renames  bool // the first file is renamed at times, and main leaves it alone

	removalFlagged bool
}

func (s *story) change(amend bool, edit func(*snapshot)) {
	next := s.now()
	if !amend || next.onMain {
		next.parent = s.head
	}
	next.onMain, next.root = false, false
	edit(&next)
	if next.own != (edits{}) { // work that changes nothing has nothing to follow
		s.move(s.commit(next))
	}
}

func (s *story) edit(t *rapid.T) {
	s.change(rapid.Bool().Draw(t, "amend"), func(next *snapshot) {
		next.own[rapid.IntRange(0, 2).Draw(t, "file")] = rapid.IntRange(0, 3).Draw(t, "version")
	})
}

func (s *story) rename(t *rapid.T) {
	if !s.renames {
		t.Skip()
	}
	s.change(rapid.Bool().Draw(t, "amend"), func(next *snapshot) { next.own[firstName] = rapid.IntRange(0, 2).Draw(t, "name") })
}

func (s *story) blankLine(t *rapid.T) {
	s.change(rapid.Bool().Draw(t, "amend"), func(next *snapshot) { next.blank[rapid.IntRange(0, 2).Draw(t, "file")]++ })
}

func (s *story) reword(*rapid.T) { s.change(true, func(next *snapshot) { next.message += "!" }) }

func (s *story) squash(*rapid.T) {
	base := s.Range(s.main, s.head).Bases[0]
	s.change(true, func(next *snapshot) { next.parent = base })
}

func (s *story) rebase(t *rapid.T) {
	next := s.commits[s.main]
	next.parent, next.root = s.main, false
	file := rapid.IntRange(0, 2).Draw(t, "file")
	if file == 0 && s.renames {
		t.Skip()
	}
	next.top[file]++
	s.main = s.commit(next)
	s.move(s.replay())
}

// cherryPick and freshClone lose the reflog, so only content can lead to the last round.
func (s *story) cherryPick(t *rapid.T) {
	if s.now().own != s.lastWork {
		t.Skip()
	}
	s.reflog = nil
	s.move(s.replay())
}

func (s *story) freshClone(t *rapid.T) {
	if s.now().own != s.lastWork {
		t.Skip()
	}
	for _, id := range append(s.branch(), s.reviewed...) {
		s.pushed[id] = true
	}
	for _, records := range s.lines {
		for _, r := range records { // what is said of a finding between rounds is pushed too
			s.pushed[r.Commit] = s.pushed[r.Commit] || r.Waiver != nil || r.Reply != nil
		}
	}
	s.keepOnly(s.pushed)
	// Of content that was never pushed, and is gone, the clone knows nothing.
	for _, f := range s.flags {
		f.raised = f.raised[len(f.raised)-1:]
		if !f.open {
			f.settled = true
		}
	}
}

func (s *story) pick(t *rapid.T) verdict.Standing {
	open := verdict.OpenOnly(s.remember().Findings)
	if len(open) == 0 {
		t.Skip()
	}
	return rapid.SampledFrom(open).Draw(t, "finding")
}

func (s *story) waive(t *rapid.T) {
	f := s.pick(t)
	waiver := record.Record{Kind: record.KindWaiver, Result: record.Waived, Waiver: &record.Waiver{Of: f.Key}}
	_ = verdict.Add(s.add).All(append(verdict.LinkTo(f.Finding), waiver))
	s.flags[f.Title].open, s.flags[f.Title].settled = false, true
}

func (s *story) reply(t *rapid.T) {
	f := s.pick(t)
	if f.Upheld {
		t.Skip()
	}
	_ = verdict.Add(s.add).All(f.NewReply(s.head, "it is fine"))
	s.flags[f.Title].replied = true
	waits := func(now verdict.Standing) bool { return now.Key == f.Key && now.Reply != nil }
	if !slices.ContainsFunc(s.remember().Findings, waits) {
		t.Fatalf("the reply to %s is not put to the next review", f.Title)
	}
}

func (s *story) review(t *rapid.T) {
	memory, now := s.remember(), s.now().own
	said := verdict.Said{Engines: []string{rapid.SampledFrom([]string{"codex", "codex", "third"}).Draw(t, "engine")}}
	said.Exists = func(file string) bool { return s.now().files()[file] != "" }
	said.Hearing = slices.ContainsFunc(memory.Findings, verdict.Standing.NeedsHearing) && rapid.Bool().Draw(t, "hearing")
	for title, f := range s.flags {
		if f.open && !slices.ContainsFunc(verdict.OpenOnly(memory.Findings), func(m verdict.Standing) bool { return m.Title == title }) {
			t.Fatalf("%s is open, and the review is not shown it", title)
		}
	}
	for _, f := range verdict.OpenOnly(memory.Findings) {
		status := rapid.SampledFrom([]answer.Status{"", "", answer.Open, answer.Fixed, answer.Withdrawn}).Draw(t, "says")
		said.Earlier = append(said.Earlier, answer.Earlier{ID: f.Key, Status: status, Engine: said.Engines[0]})
	}
	if !said.Hearing && rapid.Bool().Draw(t, "raises") {
		title, file := fmt.Sprint("fault ", len(s.flags)), rapid.IntRange(-1, 2).Draw(t, "file")
		s.flags[title] = &flag{file: file, byDigest: map[string]edits{}}
		raised := record.Finding{Severity: record.Blocker, Blocks: true, Title: title, RaisedBy: said.Engines}
		if file >= 0 {
			raised.File = now.name(file)
		}
		said.Raised = append(said.Raised, raised)
	}

	round := verdict.Settle(memory, said)
	for _, o := range round.Findings {
		s.judge(t, o, said, now)
	}
	usage := []record.Usage{{Engine: said.Engines[0], Calls: 1}}
	s.calls, s.reviewed, s.lastWork = s.calls+1, s.branch(), now
	if said.Hearing {
		_ = memory.RecordExtra(s.add, round, record.Round{Outcome: record.RoundHearing, Engines: said.Engines, Usage: usage})
		s.lastWork = edits{} // a hearing restates only what it heard
		return
	}
	r := record.Record{Kind: record.KindReview, Result: record.Accept, Base: s.Range(s.main, s.head).Bases[0]}
	r.Review = &record.Review{Engines: said.Engines, Round: round.Number, Usage: usage}
	if round.Blocking() > 0 {
		r.Result = record.ChangesRequired
	}
	_ = memory.RecordReview(s.add, round, r)
	d := s.decide()
	if got := d.Has(verdict.OpenFindings, verdict.NoReview, verdict.NotCovered); got != (round.Blocking() > 0) {
		t.Fatalf("the round leaves %d blocking, and the decision has %+v", round.Blocking(), verdict.OpenOnly(d.Findings))
	}
	calls := 0
	for _, cost := range verdict.HistoryOf(s.clone, d).Costs {
		calls += cost.Calls
	}
	if calls != s.calls {
		t.Fatalf("the history has %d of %d calls", calls, s.calls)
	}
}

// judge allows only the four ways in which a finding ends, and demands them where they apply.
func (s *story) judge(t *rapid.T, o verdict.Outcome, said verdict.Said, now edits) {
	f := s.flags[o.Title]
	var status answer.Status
	for _, e := range said.Earlier {
		if e.ID == o.Key {
			status = e.Status
		}
	}
	unchanged := slices.Contains(f.raised, now)
	// Where the work left the file alone, no content leads back to an earlier raising.
	sameFile := slices.ContainsFunc(f.raised, func(then edits) bool {
		return f.sameFile(then, now) && (f.file < 0 || then[f.file] != 0 || then == f.raised[len(f.raised)-1])
	})
	switch {
	case o.Status == verdict.Fixed && (unchanged || status == answer.Open || sameFile && status != answer.Fixed) && !f.settled:
		t.Fatalf("%s, raised on %v, is fixed on %v when the review says %q", o.Title, f.raised, now, status)
	case o.Status == verdict.Withdrawn && f.open && (!f.replied || status != answer.Withdrawn || said.Engines[0] != o.RaisedBy[0]):
		t.Fatalf("%s is withdrawn when %s says %q", o.Title, said.Engines, status)
	case o.Status == verdict.Waived && !f.settled:
		t.Fatalf("nobody waived %s", o.Title)
	case o.Status == verdict.StillOpen && !said.Hearing && !sameFile && status == "" && !o.Earlier.Pinned && o.Earlier.Since != verdict.OtherFiles:
		t.Fatalf("%s, raised on %v, stays open on %v", o.Title, f.raised, now)
	}
	if said.Hearing && o.Unanswered {
		return // it was not asked about
	}
	f.calledFixed = f.calledFixed || o.Status == verdict.Fixed && status == answer.Fixed
	f.open = o.Status == verdict.New || o.Status == verdict.StillOpen
	f.settled = o.Status == verdict.Withdrawn || o.Status == verdict.Waived
	if f.open && !o.Unanswered {
		f.byDigest[o.Work] = now
		if f.file >= 0 && o.File != now.name(f.file) {
			f.file = -1 // after a new name and an edit at once, it names a file that is gone
			s.removalFlagged = true
		}
	}
	if f.open {
		f.raised = append(f.raised, f.byDigest[o.Work])
	}
}

// check holds after every step.
func (s *story) check(t *rapid.T) {
	d, now := s.decide(), s.now().own
	for title, f := range s.flags {
		blocks := slices.ContainsFunc(d.Findings, func(got verdict.Standing) bool { return got.Title == title && got.Open() && got.Pinned })
		if !f.settled && slices.Contains(f.raised, now) && !blocks {
			t.Fatalf("%s was raised on %v, and does not block it: %+v", title, now, d.Findings)
		}
	}

	auditAgrees(t, s.clone, s.question(), s.Range(s.main, s.head).Commits)

	// Other work in the same files, on a branch of its own.
	others := []edits{{7, 8, 9}, {7, 8, 9, 6}}
	if s.removalFlagged {
		others = others[:1] // any work that renames the first file removes it too
	}
	for _, own := range others {
		memory := s.newBranch(own, "").remember()
		if len(memory.Findings)+len(memory.Rounds) > 0 {
			t.Fatalf("unrelated work has %+v and %+v", memory.Findings, memory.Rounds)
		}
	}
	s.checkCopies(t)
}

// checkCopies takes the first file alone to a new branch, under a new name.
func (s *story) checkCopies(t *rapid.T) {
	for title, f := range s.flags {
		if !f.open || f.file != 0 || !s.renames || f.raised[len(f.raised)-1][0] == 0 {
			continue
		}
		own := edits{f.raised[len(f.raised)-1][0], 8, 9, 5}
		for ending, since := range map[string]verdict.Since{"": verdict.OtherFiles, "one more line\n": verdict.ItsFile} {
			memory := s.newBranch(own, ending).remember()
			shown := slices.ContainsFunc(verdict.OpenOnly(memory.Findings), func(got verdict.Standing) bool {
				return got.Title == title && got.Since == since
			})
			if !f.calledFixed && (!shown || len(memory.Rounds) == 0) {
				t.Fatalf("a copy that ends in %q has %+v, and not %s", ending, memory.Findings, title)
			}
		}
	}
}

// newBranch returns the clone with one new commit on main, and no reflog.
func (s *story) newBranch(own edits, ending string) *clone {
	next := s.commits[s.main]
	next.parent, next.onMain, next.root, next.own, next.ending = s.main, false, false, own, ending
	other := *s.clone
	other.head, other.reflog = s.commit(next), nil
	return &other
}

// Rule 8.
func TestFindingsFollowTheWork(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := &story{clone: newClone(t), flags: map[string]*flag{}, pushed: map[string]bool{}}
		s.renames = rapid.Bool().Draw(t, "renames")
		s.change(false, func(next *snapshot) { next.own[0] = 1 })
		t.Repeat(map[string]func(*rapid.T){
			"": s.check, "edit": s.edit, "blank line": s.blankLine, "reword": s.reword, "squash": s.squash,
			"rename": s.rename, "rebase": s.rebase, "cherry-pick": s.cherryPick, "fresh clone": s.freshClone,
			"review": s.review, "review again": s.review, "reply": s.reply, "waive": s.waive,
		})
	})
}
