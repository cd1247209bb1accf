package authorship

import (
	"context"
	"slices"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// Made is a commit that came about in a builder's shell.
type Made struct {
	Commit string
	Wrote  bool          // false if the builder only replayed it
	Unsure bool          // somebody else may have made it
	From   []string      // the commits whose content it takes over
	Spent  *record.Usage // by the builder, if that is known
}

// Attribute records who is behind each commit, oldest first, and returns those
// that hold work of the builder's. Whoever wrote a commit also wrote its
// amended, squashed or rebased form. An unsure commit gets no record, and is
// returned unless it is known to be somebody else's.
func Attribute(ctx context.Context, g *gate.Gate, builder string, made []Made) (own []string, err error) {
	if _, err := parseBuilders(g, builder); err != nil {
		return nil, err
	}
	c, err := g.Case()
	if err != nil {
		return nil, err
	}
	known := map[string][]string{}
	var records []record.Record
	var recorded, all []string
	for _, m := range made {
		if m.Unsure && hasBuilt(g.History().Notes(m.Commit)[m.Commit]) {
			continue // another session saw it made
		}
		builders := buildersBehind(c, builder, m, known)
		if slices.Contains(builders, builder) {
			own = append(own, m.Commit)
		} else if slices.Contains(builders, record.UnknownBuilder) {
			continue // the builder only replayed it, and a record would claim to know more
		}
		if m.Unsure {
			continue
		}
		if slices.Contains(builders, record.UnknownBuilder) {
			named, err := configured(g)
			if err != nil {
				return nil, err
			}
			builders = inPlaceOfUnknown(builders, named)
		}
		known[m.Commit] = settings.Set(builders)
		records = append(records, builtRecords(g, m, known[m.Commit])...)
		recorded, all = append(recorded, m.Commit), append(all, builders...)
	}
	if len(records) == 0 {
		return own, g.History().Err()
	}
	if slices.Contains(recorded, c.Commit) && len(c.Commits) > 1 {
		records = append(verdict.RangeLink(c, recorded, all), records...)
	}
	if err := g.History().Err(); err != nil {
		return nil, err
	}
	_, err = g.Recorder().Record(ctx, records...)
	return own, err
}

func builtRecords(g *gate.Gate, m Made, builders []string) []record.Record {
	commit := m.Commit
	records := verdict.CommitLink(g.History(), commit, builders)
	for _, name := range builders {
		built := record.Record{Kind: record.KindBuilt, Result: record.Committed, Builder: name}
		if m.Spent != nil && m.Spent.Engine == name {
			built.Spent = m.Spent
		}
		records = append(records, built)
	}
	for i := range records {
		records[i].Commit = commit
	}
	return records
}

// buildersBehind lists who may have written a commit. known holds what was found so far.
func buildersBehind(c *verdict.Case, builder string, m Made, known map[string][]string) []string {
	var builders []string
	if m.Wrote {
		self := verdict.AuthorsOf(c, m.Commit)
		builders = self.Traced
		if !m.Unsure || !self.Complete {
			builders = append(builders, builder)
		}
	}
	for _, source := range m.From {
		if known[source] == nil {
			authors := verdict.AuthorsOf(c, source)
			known[source] = authors.Traced
			if !authors.Complete {
				known[source] = append(authors.Traced, record.UnknownBuilder)
			}
		}
		builders = append(builders, known[source]...)
	}
	return builders
}

func hasBuilt(note record.Note) bool {
	return slices.ContainsFunc(note.Records, func(r record.Record) bool { return r.Kind == record.KindBuilt })
}
