package remote

import (
	"context"
	"slices"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/quotes"
	"example.com/git-twoengines/verdict/record"
)

// outgoing is the evidence that a peer lacks and may have.
type outgoing struct {
	notes.Addition
	heldBack  bool     // some lines are about commits that the peer is not known to have
	waiting   bool     // some lines may go once the running push has arrived
	waitWhole int      // those of them that have no wordless form to send ahead
	oversized []string // objects whose notes are too large to join
}

func (o outgoing) empty() bool { return len(o.Lines) == 0 && len(o.Attachments) == 0 }

// selector decides what goes to a peer. A record's words go once the peer has
// the commits that they are about. Its wordless form goes when the peer is
// receiving its commit, or gets the content that it is filed under.
type selector struct {
	peer
	now       tips
	since     *syncCursor
	published *published
	all       bool

	out         outgoing
	attachments []string
	format1     *format1Rounds
	copies      map[string]copied // by the flagged commit
}

// candidate is a line that the peer lacks.
type candidate struct {
	lineInfo
	diff *noteDiff
}

func (s *selector) collect(ctx context.Context) (outgoing, error) {
	objects, err := s.candidates(s.since, s.now)
	if err != nil {
		return outgoing{}, err
	}
	if s.since != nil {
		// Notes that were held back go once their commits do.
		added, err := s.published.addedSince(ctx)
		if err != nil {
			return outgoing{}, err
		}
		for _, commit := range added {
			objects = append(objects, commit.ID, commit.Tree, record.LinksOf(commit.ID))
		}
	}
	flagged, err := s.findCopies(ctx)
	if err != nil {
		return outgoing{}, err
	}
	objects = append(objects, flagged...)
	oversized, err := diffNotes(s.repo, s.now.Local, s.now.Remote, objects, func(diffs []noteDiff) error {
		return s.choose(ctx, diffs)
	})
	if err != nil {
		return outgoing{}, err
	}
	tooLong, err := diffNotes(s.repo, s.now.Local, s.now.Remote, s.attachments, func(diffs []noteDiff) error {
		var ids []string
		for _, diff := range diffs {
			if diff.attachment {
				ids = append(ids, diff.object)
			}
		}
		return attach(s.repo, &s.out.Addition, ids)
	})
	s.out.oversized = append(oversized, tooLong...)
	return s.out, err
}

func (s *selector) choose(ctx context.Context, diffs []noteDiff) error {
	deleted, err := s.deleted(diffs)
	if err != nil {
		return err
	}
	var undecided []candidate
	var commits []string
	for i, diff := range diffs {
		had := deleted[diff.object]
		if diff.attachment && (s.all || had != nil) {
			s.attachments = append(s.attachments, diff.object)
		}
		for _, line := range diff.lines {
			c := candidate{classify(diff.object, line), &diffs[i]}
			if s.all || had != nil && had.Has(line) {
				s.sendWhole(c)
				continue
			}
			if had != nil && had.Has(c.wordless) {
				s.sendWordless(c)
			}
			// Anything else is a copy that git made on an amend or rebase, and counts nowhere.
			if c.filedHere {
				undecided = append(undecided, c)
				commits = append(append(commits, c.commit), c.record.WordsFrom...)
			}
		}
	}
	has, err := s.published.among(ctx, commits)
	if err != nil {
		return err
	}
	for _, c := range undecided {
		if err := s.decide(ctx, c, has); err != nil {
			return err
		}
	}
	return nil
}

func (s *selector) decide(ctx context.Context, c candidate, has map[string]bool) error {
	if has[c.commit] {
		return s.sendPublished(ctx, c, has)
	}
	arriving, err := s.published.arriving(ctx)
	if err != nil {
		return err
	}
	if _, ok := arriving[c.commit]; ok {
		s.sendAhead(c)
		return nil
	}
	s.out.heldBack = true
	to, found := s.copies[c.commit]
	if found && c.record.Tree != c.diff.object {
		return s.sendWithCopy(ctx, c, to)
	}
	if c.record.Tree != c.diff.object || c.record.Finding == nil && c.record.Waiver == nil {
		return nil
	}
	return s.sendWithContent(ctx, c)
}

// sendPublished is for a line whose commit the peer has.
func (s *selector) sendPublished(ctx context.Context, c candidate, has map[string]bool) error {
	if c.wordless == "" && c.record.ID != "" {
		return s.sendFormat1(ctx, c)
	}
	for _, source := range c.record.WordsFrom {
		if has[source] {
			continue
		}
		if told, err := s.wasTold(source); err != nil || !told {
			s.sendWordless(c)
			return err
		}
	}
	s.sendWhole(c)
	return nil
}

// wasTold reports whether the peer has words about a commit, as it does after a forced push has replaced that commit.
func (s *selector) wasTold(commit string) (bool, error) {
	theirs, err := notes.At(s.repo, s.now.Remote).Read(commit)
	return slices.ContainsFunc(theirs[commit].Records, func(r record.Record) bool { return r.Line() != r.WordlessLine() }), err
}

// sendAhead is for a line whose commit the peer may yet turn down. It sends what a gate there needs.
func (s *selector) sendAhead(c candidate) {
	// Without a damaged line, the others could add up to a yes that this clone does not give.
	goes := c.wordless != "" && !c.diff.damaged()
	if goes {
		s.sendWordless(c)
	} else if c.record.ID != "" && c.commit == c.diff.object {
		s.out.waitWhole++
	}
	s.out.waiting = s.out.waiting || !goes || c.wordless != c.line
}

// sendWithContent is for a finding or waiver on a private commit. It follows the
// commit's tree through an amend or squash, so that nobody clears it by asking again.
func (s *selector) sendWithContent(ctx context.Context, c candidate) error {
	twin, arrived, err := s.published.withTree(ctx, c.record.Tree)
	if twin == "" || err != nil {
		return err
	}
	if !arrived {
		s.sendWordless(c)
		s.out.waiting = true
		return nil
	}
	whole, err := s.onlyAbout(ctx, c, twin)
	if whole {
		s.sendWhole(c)
	} else {
		s.sendWordless(c)
	}
	return err
}

// onlyAbout reports whether the line's words are about nothing but what twin brings too.
func (s *selector) onlyAbout(ctx context.Context, c candidate, twin string) (bool, error) {
	if len(c.record.WordsFrom) > 0 {
		return false, nil
	}
	present, err := s.repo.Present(ctx, []string{c.commit, c.record.Tip})
	if err != nil || present[c.commit].ID == "" {
		return false, err
	}
	// Private work that came back to landed content shares only its tree with the twin.
	tip := present[c.record.Tip]
	if tip.ID == "" || tip.Tree == c.record.Tree {
		return false, nil
	}
	rewrite := quotes.Rewrite{Commit: twin, Earlier: []string{c.commit}, Landed: c.record.Tip}
	quoted, err := quotes.New(s.repo, rewrite).Search(ctx, c.record.Words())
	return !quoted && err == nil, err
}

func (s *selector) sendWhole(c candidate) {
	if c.diff.isRedacted(s.repo, c.line) {
		s.sendWordless(c)
		return
	}
	s.add(c, c.line)
	s.attachments = append(s.attachments, c.attachments...)
}

func (s *selector) sendWordless(c candidate) {
	if c.record.Link != nil && c.wordless != c.line {
		return // the names of the notes that hold it would tell its words
	}
	if c.wordless == "" || c.diff.taking.Has(c.wordless) || c.diff.isRedacted(s.repo, c.wordless) {
		return
	}
	s.add(c, c.wordless)
	if c.record.Signature != "" {
		s.attachments = append(s.attachments, c.record.Signature)
	}
}

func (s *selector) add(c candidate, line string) {
	if c.record.Link != nil { // nothing else leads to its keys
		s.out.Add(c.record)
		return
	}
	s.out.AddLine(c.diff.object, line)
}

// deleted returns, by object, the lines that the peer had at the last exchange
// and has lost since. They go back even where this clone lacks their commit.
func (s *selector) deleted(diffs []noteDiff) (map[string]*record.LineSet, error) {
	if s.since == nil {
		return nil, nil
	}
	objects := make([]string, len(diffs))
	for i, diff := range diffs {
		objects[i] = diff.object
	}
	deleted := map[string]*record.LineSet{}
	_, err := diffNotes(s.repo, s.since.Confirmed, s.now.Remote, objects, func(lost []noteDiff) error {
		for _, diff := range lost {
			deleted[diff.object] = record.NewLineSet(diff.text())
		}
		return nil
	})
	return deleted, err
}
