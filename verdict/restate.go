package verdict

import (
	"cmp"
	"path"
	"slices"

	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/work"
)

// Add completes a record on the case's commit, and returns it as it will be stored.
type Add func(record.Record) (record.Record, error)

// RecordReview adds a review with its findings. It restates the earlier findings, waivers and
// rulings that still matter, so that this commit tells the whole story.
func (m Memory) RecordReview(add Add, round Round, review record.Record) error {
	details := review.Review
	var records []record.Record
	for _, o := range round.Findings {
		records = append(records, m.decisionsOn(o)...)
		switch o.Status {
		case Fixed:
			details.Fixed = append(details.Fixed, o.Key)
			continue
		case Withdrawn:
			details.Withdrawn = append(details.Withdrawn, o.Key)
		}
		stored, err := add(m.findingRecord(o))
		if err != nil {
			return err
		}
		details.Findings = append(details.Findings, stored.ID)
	}
	details.Previous, details.Files = m.previous(), string(m.tracker.work().Outline())
	details.FixCosts = m.newFixCosts()
	return add.All(slices.Concat(records, m.standingFixes(round), m.linksAndRounds(round.Findings), []record.Record{review}))
}

// RecordExtra adds a round that is no review, with the findings that it raised or ruled on.
func (m Memory) RecordExtra(add Add, round Round, extra record.Round) error {
	touched := round.Touched()
	var records []record.Record
	var quoted []record.Record
	for _, o := range touched {
		records = append(append(records, m.findingRecord(o)), m.decisionsOn(o)...)
		status := record.FindingOpen
		if o.Status == Withdrawn || o.Status == Fixed {
			status = record.FindingStatus(o.Status)
		}
		extra.Findings = append(extra.Findings,
			record.RoundFinding{Key: o.Key, Severity: o.Severity, Status: status, Title: o.Title})
		if !o.ownWords {
			quoted = append(quoted, o.Earlier.source)
		}
	}
	extra.Number, extra.Previous, extra.Files = round.Number, m.previous(), string(m.tracker.work().Outline())
	r := record.Record{Kind: record.KindRound, Result: record.Extra, Round: &extra}
	r.WordsFrom = quoting(m.tracker.c.Commit, quoted...)
	return add.All(slices.Concat(records, m.linksAndRounds(touched), []record.Record{r}))
}

// Touched lists the blocking findings that the round raised or ruled on.
func (r Round) Touched() []Outcome {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(o Outcome) bool {
		ruled := o.Earlier != nil && len(o.Rulings) > len(o.Earlier.Rulings)
		return !o.Blocks || o.Status == Waived || !o.raisedHere && !ruled
	})
}

// All adds each of the records.
func (add Add) All(records []record.Record) error {
	for _, r := range records {
		if _, err := add(r); err != nil {
			return err
		}
	}
	return nil
}

func (m Memory) findingRecord(o Outcome) record.Record {
	r := record.Record{Kind: record.KindFinding, Result: record.Result(o.Severity), Finding: &o.Finding}
	if o.raisedHere || o.Earlier.Pinned || o.Earlier.Work == "" {
		r.Tree = m.tracker.c.Head.Tree
	}
	if !o.ownWords {
		r.WordsFrom = m.wordsFrom(o.Earlier.source.WordsSource())
	}
	return r
}

func (m Memory) wordsFrom(sources []string) []string {
	return slices.DeleteFunc(sortedSet(sources), func(commit string) bool { return commit == m.tracker.c.Commit })
}

// decisionsOn returns the finding's waiver and rulings that this commit does not have yet.
func (m Memory) decisionsOn(o Outcome) []record.Record {
	c := m.tracker.c
	var records []record.Record
	if o.Waiver != nil && o.Waiver.Commit != c.Commit {
		waiver := *o.Waiver.Waiver
		waiver.Origin = cmp.Or(waiver.Origin, o.Waiver.ID)
		records = append(records, record.Record{
			Kind: record.KindWaiver, Result: record.Waived, Waiver: &waiver, Tree: c.Head.Tree,
			WordsFrom: m.wordsFrom(o.Waiver.WordsSource()),
		})
	}
	for _, ruling := range o.Rulings {
		if ruling.ID == "" {
			records = append(records, ruling)
		} else if o.Status != Fixed {
			records = append(records, m.restated(ruling)...)
		}
	}
	return records
}

func (m Memory) restated(ruling record.Record) []record.Record {
	c := m.tracker.c
	here := c.records(c.Commit, record.KindRuling)
	if slices.ContainsFunc(here, func(own record.Record) bool { return sameRuling(own, ruling) }) {
		return nil
	}
	return []record.Record{{
		Kind: ruling.Kind, Result: ruling.Result, Ruling: ruling.Ruling, Replaces: ruling.Replaces,
		WordsFrom: m.wordsFrom(ruling.WordsSource()),
	}}
}

// standingFixes restates that other files fixed a finding, for as long as the range brings the flagged content.
func (m Memory) standingFixes(round Round) []record.Record {
	t := m.tracker
	standing := set{}
	for _, o := range round.Findings {
		standing[o.Key] = o.Status != Fixed
	}
	var records []record.Record
	done := set{}
	for _, r := range t.raised {
		since := t.since(r)
		if standing[r.Finding.Key] || since == Unchanged || since == ItsFile && !inRange(t.c, r.holder) {
			continue
		}
		ruling := t.fixedByID(r, since)
		if ruling != nil && !done[ruling.ID] && (since == OtherFiles || !inRange(t.c, ruling.Commit)) {
			done[ruling.ID] = true
			records = append(records, m.restated(*ruling)...)
		}
	}
	return records
}

func (m Memory) previous() []string {
	var refs []string
	for _, round := range m.lastRounds() {
		refs = append(refs, round.Ref())
	}
	return refs
}

// linksAndRounds returns what lets the work find this round again, and what a report needs
// of the earlier rounds whose commits are not in the range and so may never be pushed.
func (m Memory) linksAndRounds(outcomes []Outcome) []record.Record {
	c := m.tracker.c
	told := set{}
	for _, holder := range c.holders() {
		for _, r := range c.records(holder.ID, record.KindRound) {
			told[r.Round.ID] = true
		}
	}
	var records []record.Record
	for _, round := range m.Rounds {
		if round.Rewritten && !told[round.ID] {
			records = append(records, record.Record{
				Kind: record.KindRound, Result: record.Earlier, Round: &round.Round, WordsFrom: m.wordsFrom(round.wordsFrom),
			})
		}
	}
	var findings []record.Finding
	for _, o := range outcomes {
		if o.Status != Fixed || o.Earlier.Since == OtherFiles {
			findings = append(findings, o.Finding)
		}
	}
	return slices.Concat(records, LinkTo(findings...), m.copyLinks(findings), m.roundLink())
}

// stamp says of a finding that it was raised on the work as it is now.
func (m Memory) stamp(f *record.Finding, exists func(string) bool) {
	if m.tracker == nil || m.tracker.work().Whole.Lines == "" {
		return
	}
	now := m.tracker.work()
	f.Work, f.Files = now.Whole.String(), string(now.Outline())
	switch {
	case f.File == "" && f.Change == "":
	case f.File == "" || f.File == record.MessageFile: // one that came without words has its path only in Change
		f.Change = m.tracker.changeTo(*f).String()
	default:
		change := changeOf(now, f.File, exists)
		if work.IsLicence(f.File) {
			change.Content = ""
		}
		f.Change = change.String()
	}
}

// changeOf returns the work's change to a file, or to the submodule that holds it. It is zero if there is no such file.
func changeOf(w work.Work, file string, exists func(string) bool) work.Change {
	file = path.Clean(file)
	for at := file; at != "." && at != "/"; at = path.Dir(at) {
		change := w.File(work.Untouched(at).Path)
		if change.Lines != "" {
			return change
		}
	}
	if exists != nil && !exists(file) {
		return work.Change{}
	}
	return work.Untouched(file)
}
