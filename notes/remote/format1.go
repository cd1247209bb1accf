package remote

import (
	"context"
	"slices"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/quotes"
	"example.com/git-twoengines/verdict/record"
)

// format1Rounds finds the earlier rounds behind a record of format 1, which
// was stored unmasked and does not say whose words it repeats.
type format1Rounds struct {
	raisedOn map[string][]string        // the private commits that hold each finding, by its key
	dropped  map[string]*quotes.Dropped // by published commit
}

// sendFormat1 sends the line and its report, each unless it quotes a round that the peer never got.
// A review whose finding stays behind still blocks.
func (s *selector) sendFormat1(ctx context.Context, c candidate) error {
	if c.record.Run != nil {
		s.sendWhole(c)
		return nil
	}
	dropped, err := s.droppedBefore(ctx, c.record)
	if err != nil {
		return err
	}
	if quoted, err := dropped.Search(ctx, c.record.Words()); quoted || err != nil {
		return err
	}
	review := c.record.Review
	if review != nil && review.Round > 1 && review.Report != "" {
		report, err := notes.At(s.repo, s.now.Local).Attachment(review.Report)
		if err != nil {
			return err
		}
		quoted, err := dropped.Search(ctx, string(report))
		if err != nil {
			return err
		}
		if quoted {
			c.attachments = slices.DeleteFunc(c.attachments, func(id string) bool { return id == review.Report })
		}
	}
	s.sendWhole(c)
	return nil
}

func (s *selector) droppedBefore(ctx context.Context, r record.Record) (*quotes.Dropped, error) {
	if s.format1 == nil {
		raisedOn, err := s.privateFindings(ctx)
		if err != nil {
			return nil, err
		}
		s.format1 = &format1Rounds{raisedOn: raisedOn, dropped: map[string]*quotes.Dropped{}}
	}
	if dropped, ok := s.format1.dropped[r.Commit]; ok {
		return dropped, nil
	}
	rewrite := quotes.Rewrite{Commit: r.Commit}
	if len(s.format1.raisedOn) > 0 {
		note, err := notes.At(s.repo, s.now.Local).Read(r.Commit)
		if err != nil {
			return nil, err
		}
		for _, key := range findingKeys(note[r.Commit]) {
			rewrite.Earlier = append(rewrite.Earlier, s.format1.raisedOn[key]...)
		}
	}
	if len(rewrite.Earlier) > 0 {
		tip, err := s.repo.Present(ctx, []string{r.Tip})
		if err != nil {
			return nil, err
		}
		rewrite.Landed = tip[r.Tip].ID
	}
	s.format1.dropped[r.Commit] = quotes.New(s.repo, rewrite)
	return s.format1.dropped[r.Commit], nil
}

func findingKeys(note record.Note) []string {
	var keys []string
	for _, r := range note.Records {
		if r.Finding != nil {
			keys = append(keys, r.Finding.Key)
		}
		if r.Review != nil {
			keys = append(keys, r.Review.Fixed...)
		}
	}
	return keys
}

func (s *selector) privateFindings(ctx context.Context) (map[string][]string, error) {
	objects, err := s.candidates(nil, s.now)
	if err != nil {
		return nil, err
	}
	raisedOn := map[string][]string{}
	var commits []string
	_, err = diffNotes(s.repo, s.now.Local, s.now.Remote, objects, func(diffs []noteDiff) error {
		for _, diff := range diffs {
			for _, r := range record.ParseNote(diff.object, diff.text()).Records {
				if r.Finding != nil && r.Finding.Blocks && r.Commit == diff.object {
					raisedOn[r.Finding.Key] = append(raisedOn[r.Finding.Key], r.Commit)
					commits = append(commits, r.Commit)
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	has, err := s.published.among(ctx, commits)
	for key, holders := range raisedOn {
		raisedOn[key] = slices.DeleteFunc(holders, func(commit string) bool { return has[commit] })
	}
	return raisedOn, err
}
