package verdict

import (
	"cmp"
	"slices"

	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/work"
)

// describe joins a finding with what people, the builder and its engines have said of it.
func (t *tracker) describe(r raised, since Since) Standing {
	s := Standing{
		Finding: *r.Finding, Commit: r.holder, Since: since, Pinned: since == Unchanged, source: r.Record,
		PassedOver: since == OtherFiles && r.holder == t.c.Commit,
		Waiver:     t.waiver(r.Finding.Key), Rulings: t.rulings(r.Finding.Key),
	}
	s.Withdrawn = s.Waiver == nil && t.withdrawn(s.Finding)
	s.Upheld = s.Open() && since == Unchanged && slices.ContainsFunc(s.Rulings, func(ruling record.Record) bool {
		return ruling.Result == record.Upheld && t.work().Whole.Same(work.Parse(ruling.Ruling.Work))
	})
	if s.Open() && !s.Upheld && t.c.Policy.Review.AllowsReplies() {
		replies := standing(t.ofKind(s.Key, record.KindReply), func(_, _ record.Record) bool { return true })
		s.Reply = latest(only(replies, func(reply record.Record) bool { return len(s.yetToAnswer(reply)) > 0 }))
	}
	return s
}

func (t *tracker) ofKind(key string, kind record.Kind) []record.Record {
	return only(t.about[key], func(r record.Record) bool { return r.Kind == kind })
}

func (t *tracker) waiver(key string) *record.Record {
	return latest(t.c.standingWaivers(t.ofKind(key, record.KindWaiver)))
}

// rulings lists the answers to replies that count, oldest first, without the restatements of each.
func (t *tracker) rulings(key string) []record.Record {
	rulings := only(t.ofKind(key, record.KindRuling), func(r record.Record) bool {
		return r.Result == record.Upheld || r.Result == record.Withdrawn && t.c.Policy.Review.AllowsReplies() && t.c.trusted(r)
	})
	slices.SortFunc(rulings, func(a, b record.Record) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) })
	var distinct []record.Record
	for _, r := range rulings {
		at := slices.IndexFunc(distinct, func(kept record.Record) bool { return sameRuling(kept, r) })
		if at < 0 {
			distinct = append(distinct, r)
		} else if distinct[at].Wordless {
			distinct[at] = r
		}
	}
	return distinct
}

func sameRuling(a, b record.Record) bool {
	return a.Result == b.Result && a.Ruling.Of == b.Ruling.Of && a.Ruling.Engine == b.Ruling.Engine &&
		a.Ruling.Work == b.Ruling.Work && slices.Equal(a.Replaces, b.Replaces)
}

// withdrawn reports whether every engine that raised the finding has withdrawn it.
func (t *tracker) withdrawn(f record.Finding) bool {
	if len(t.about[f.Key]) == 0 || len(f.RaisedBy) == 0 {
		return false
	}
	rulings := t.rulings(f.Key)
	return !slices.ContainsFunc(f.RaisedBy, func(engine string) bool { return !withdrew(rulings, engine) })
}

// withdrew lets no second hearing of the same work, as from another clone, overturn the first.
func withdrew(rulings []record.Record, engine string) bool {
	own := only(rulings, func(r record.Record) bool { return r.Ruling.Engine == engine })
	return slices.ContainsFunc(own, func(r record.Record) bool {
		return r.Result == record.Withdrawn && !slices.ContainsFunc(own, func(other record.Record) bool {
			return other.Result == record.Upheld && work.Parse(other.Ruling.Work).Same(work.Parse(r.Ruling.Work))
		})
	})
}

// Awaited lists the engines that raised the finding and have yet to answer the builder's reply.
func (s Standing) Awaited() []string {
	if s.Reply == nil {
		return nil
	}
	return s.yetToAnswer(*s.Reply)
}

func (s Standing) yetToAnswer(reply record.Record) []string {
	return slices.DeleteFunc(slices.Clone(s.RaisedBy), func(engine string) bool {
		return withdrew(s.Rulings, engine) || slices.ContainsFunc(s.Rulings, func(r record.Record) bool {
			return r.Ruling.Engine == engine && slices.Contains(r.Replaces, reply.ID)
		})
	})
}

// NeedsHearing reports whether a reply waits for a call of its own, since no review is due that could take it along.
func (s Standing) NeedsHearing() bool { return s.Reply != nil && (s.Pinned || s.PassedOver) }

// NewReply returns the records of a builder's reply to the finding, to be stored on the given commit.
// It takes the place of an earlier reply that was not heard.
func (s Standing) NewReply(commit, reason string) []record.Record {
	r := record.Record{Kind: record.KindReply, Result: record.Replied, Reply: &record.Reply{Of: s.Key, Reason: reason}}
	if s.Reply != nil {
		r.Replaces = []string{s.Reply.ID}
	}
	r.WordsFrom = s.WordsFrom(commit)
	return append(LinkTo(s.Finding), r)
}

// WordsFrom is the field of that name for a new record on commit that speaks of the finding, and so may quote it.
func (s Standing) WordsFrom(commit string) []string { return quoting(commit, s.source) }

func quoting(commit string, quoted ...record.Record) []string {
	sources := []string{commit}
	for _, r := range quoted {
		sources = append(sources, r.WordsSource()...)
	}
	sources = sortedSet(sources)
	if len(sources) == 1 {
		return nil
	}
	return sources
}
