package audit

import (
	"context"
	"slices"
	"time"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/record"
)

// NarrowToBranch makes the range what HEAD brings to the target or, once it has landed, what it brought.
func (s *Range) NarrowToBranch() error {
	q := s.gate.Question()
	d, err := verdict.Decide(s.gate.History(), q)
	switch {
	case d.Covers == nil:
		s.selection.Not, s.name = s.gate.History().Commit(q.Commit).Parents, record.Short(q.Commit)
	case d.Tip == "":
		s.name = display.Span("", q.Commit)
	default:
		s.selection.Not, s.name = []string{d.Tip}, display.Span(d.Base, q.Commit)
	}
	return err
}

// RangeReport gathers all the evidence on the range.
func (s *Range) RangeReport(ctx context.Context) (RangeReport, error) {
	d := RangeReport{Range: s.name, Target: s.gate.Target().Branch}
	// The newest decision that spans a commit knows what became of its findings.
	lastWord := map[string]*outcomes{}
	listed := map[string]bool{}
	err := s.walk(false, func(commit git.Listed, j verdict.Judgement) error {
		if err := s.checkEdge(commit); err != nil {
			return err
		}
		for _, decision := range []*verdict.Decision{j.By, j.Own} {
			if decision != nil && lastWord[commit.ID] == nil {
				s.spread(decision, lastWord)
			}
		}
		entry := NewEntry(commit.ID, commit.Subject, j)
		// What a landing after the range rests on would show nowhere else.
		listed[commit.ID] = true
		if j.By != nil && !listed[j.By.Commit] {
			entry.Waivers = j.By.Waivers
		}
		files := map[string][]byte{}
		note := s.gate.History().Notes(commit.ID)[commit.ID]
		c := NewCommitReport(entry, note, func(f record.Finding) FindingReport {
			if _, read := files[f.File]; !read && f.Line > 0 {
				// A model may name any path; one that cannot be read just gives no excerpt.
				files[f.File], _, _ = s.gate.Repo().ReadFile(commit.ID, f.File)
			}
			finding := lastWord[commit.ID].of(f)
			finding.Source = Excerpt(files[f.File], f.Line)
			return finding
		})
		d.Add(c, verdict.RoundsIn(note), lastWord[commit.ID].raisedByRound())
		delete(lastWord, commit.ID)
		return nil
	})
	if err != nil {
		return d, err
	}
	if len(d.Commits) == 0 {
		return d, s.emptyRange()
	}
	d.Stats, err = s.Stats(ctx, time.Time{})
	d.Costs = d.Stats.Engines
	return d, err
}

// outcomes is what one decision says of the findings in its range.
type outcomes struct {
	standing []verdict.Standing
	fixed    map[string]bool
	rulings  map[string][]record.Record  // by key, of the newest commit that has any
	raised   map[string][]verdict.Ending // by the round that first raised them
}

// spread gives the decision the last word on those of its commits that have none yet.
func (s *Range) spread(d *verdict.Decision, lastWord map[string]*outcomes) {
	if d.Has(verdict.BadRange) {
		return // it never looked at the findings
	}
	o := &outcomes{
		standing: slices.Concat(d.Findings, d.Withdrawn), fixed: map[string]bool{},
		rulings: map[string][]record.Record{}, raised: map[string][]verdict.Ending{},
	}
	work := verdict.HistoryOf(s.gate.History(), *d)
	for _, ending := range work.Findings {
		o.raised[ending.Raised] = append(o.raised[ending.Raised], ending)
	}
	for _, round := range work.Rounds {
		for _, f := range round.Findings {
			o.fixed[f.Key] = o.fixed[f.Key] || f.Status == record.FindingFixed
		}
	}
	for _, commit := range d.Covers {
		if lastWord[commit.ID] == nil {
			lastWord[commit.ID] = o
		}
		for _, r := range s.gate.History().Notes(commit.ID)[commit.ID].Records {
			known := o.rulings[r.About()]
			if r.Ruling != nil && (len(known) == 0 || known[0].Commit == commit.ID) {
				o.rulings[r.About()] = append(known, r)
			}
		}
	}
}

func (o *outcomes) raisedByRound() map[string][]verdict.Ending {
	if o == nil {
		return nil
	}
	return o.raised
}

// of calls a finding fixed only if a review said so and the decision agrees.
func (o *outcomes) of(f record.Finding) FindingReport {
	finding := FindingReport{Finding: f, Status: StillOpen}
	if !f.Blocks {
		finding.Status = Advisory
	}
	if !f.Blocks || o == nil {
		return finding
	}
	at := slices.IndexFunc(o.standing, func(s verdict.Standing) bool { return s.Key == f.Key })
	if at < 0 {
		if o.fixed[f.Key] {
			finding.Status, finding.Rulings = Fixed, o.rulings[f.Key]
		}
		return finding
	}
	standing := o.standing[at]
	finding.Status, finding.Reply, finding.Rulings = FindingStatus(standing.Status()), standing.Reply, standing.Rulings
	if standing.Waiver != nil {
		finding.Waiver = standing.Waiver.Waiver
	}
	return finding
}
