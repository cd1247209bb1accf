package remote

import (
	"context"
	"slices"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/history"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// copied says that a branch which is new to the peer brings content that was flagged on another commit.
type copied struct {
	tip      string
	sameWork bool // it brings all of that commit's work, and nothing else
}

// findCopies looks at what the newest branches bring, as after a rebase that nobody has reviewed
// yet. It returns the notes that may then have something to send.
func (s *selector) findCopies(ctx context.Context) ([]string, error) {
	// A push moves few branches by few commits. More than that is other people's work, which was fetched.
	const mostTips, mostCommits = 16, 200
	p := s.published
	added, err := p.arriving(ctx)
	var tips []string
	if s.since != nil && len(added) == 0 {
		added, tips = p.fresh, without(p.tips, p.earlier)
	}
	tips = slices.DeleteFunc(append(tips, p.receiving...), func(tip string) bool { return added[tip].ID == "" && p.replaced[tip] == "" })
	if err != nil || len(tips) == 0 || s.now.Local == "" {
		return nil, err
	}
	h := history.New(ctx, s.repo, notes.At(s.repo, s.now.Local))
	s.copies = map[string]copied{}
	var objects []string
	slices.Sort(tips)
	tips = slices.Compact(tips)
	for _, tip := range tips[:min(len(tips), mostTips)] {
		base := tip
		if added[tip].ID == "" { // the peer has it on another branch
			base = p.replaced[tip]
		}
		for n := 0; n < mostCommits && added[base].ID != "" && len(h.Commit(base).Parents) > 0; n++ {
			base = h.Commit(base).Parents[0]
		}
		for commit, sameWork := range verdict.FlaggedOn(h, base, tip) {
			if !s.copies[commit].sameWork {
				s.copies[commit] = copied{tip, sameWork}
			}
			objects = append(objects, commit, record.LinksOf(commit))
		}
	}
	// In a shallow or partial clone some of that may be out of reach. The findings then go with the next review.
	if h.Err() != nil {
		return nil, nil //nolint:nilerr // see above
	}
	return objects, nil
}

// sendWithCopy is for a line on a private commit whose flagged content the peer gets. What stands on that content
// goes along, so that nobody clears it by asking again. The words go only with the very same work.
func (s *selector) sendWithCopy(ctx context.Context, c candidate, to copied) error {
	r := c.record
	aboutFindings := r.Finding != nil || r.Reply != nil || r.Ruling != nil || r.Result == record.ToFindings ||
		r.Waiver != nil && r.About() != record.WaivePolicy && r.About() != record.WaiveReview
	aboutRounds := r.Review != nil || r.Round != nil || r.Link != nil
	if !aboutFindings && (!aboutRounds || !to.sameWork) {
		return nil
	}
	_, arrived := s.published.fresh[to.tip]
	whole := false
	var err error
	if aboutFindings && to.sameWork && arrived {
		whole, err = s.onlyAbout(ctx, c, to.tip)
	}
	if whole {
		s.sendWhole(c)
	} else {
		s.sendWordless(c)
	}
	s.out.waiting = s.out.waiting || !arrived && to.sameWork
	return err
}
