package gate

import (
	"context"
	"errors"
	"slices"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict/record"
)

// Made is a commit that came about in a builder's shell.
type Made struct {
	Commit string
	Wrote  bool     // false if the builder only replayed it
	Unsure bool     // somebody else may have made it
	From   []string // the commits whose content it takes over
}

// Attribute records who is behind each commit, oldest first, and returns those
// that hold work of the builder's. Whoever wrote a commit also wrote its
// amended, squashed or rebased form. An unsure commit gets no record, and is
// returned unless it is known to be somebody else's.
func (g *Gate) Attribute(ctx context.Context, builder string, made []Made) (own []string, err error) {
	if _, err := g.parseBuilders(builder); err != nil {
		return nil, err
	}
	e, err := g.newEntry()
	if err != nil {
		return nil, err
	}
	pinned := g.Question.Commit
	defer func() { g.Question.Commit = pinned }()
	known := map[string][]string{}
	recorded := false
	for _, m := range made {
		if m.Unsure && hasBuilt(g.History.Notes(m.Commit)[m.Commit]) {
			continue // another session saw it made
		}
		builders, err := g.behind(ctx, builder, m, known)
		if err != nil {
			return nil, err
		}
		if slices.Contains(builders, builder) {
			own = append(own, m.Commit)
		} else if slices.Contains(builders, record.UnknownBuilder) {
			continue // the builder only replayed it, and a record would claim to know more
		}
		if m.Unsure {
			continue
		}
		if setting := g.setting("", "builder"); setting != "" && slices.Contains(builders, record.UnknownBuilder) {
			configured, err := g.parseBuilders(setting)
			if err != nil {
				return nil, err
			}
			builders = inPlaceOfUnknown(builders, configured)
		}
		known[m.Commit], recorded, g.Question.Commit = sortedSet(builders), true, m.Commit
		for _, name := range known[m.Commit] {
			if _, err := e.add(ctx, record.Record{Kind: record.KindBuilt, Result: record.Committed, Builder: name}); err != nil {
				return nil, err
			}
		}
	}
	if !recorded {
		return own, nil
	}
	return own, e.store(ctx)
}

// behind lists who may have written a commit. known holds what was found so far.
func (g *Gate) behind(ctx context.Context, builder string, m Made, known map[string][]string) ([]string, error) {
	var builders []string
	if m.Wrote {
		self, err := g.traceOf(ctx, m.Commit)
		if err != nil {
			return nil, err
		}
		if builders = self.builders; !m.Unsure || self.partial {
			builders = append(builders, builder)
		}
	}
	for _, source := range m.From {
		if known[source] == nil {
			t, err := g.traceOf(ctx, source)
			if err != nil {
				return nil, err
			}
			if known[source] = t.builders; t.partial {
				known[source] = append(t.builders, record.UnknownBuilder)
			}
		}
		builders = append(builders, known[source]...)
	}
	return builders, nil
}

func (g *Gate) traceOf(ctx context.Context, commit string) (trace, error) {
	messages, err := g.Repo.Messages(ctx, git.Between(commit, g.History.Commit(commit).Parents...)...)
	if err = errors.Join(err, g.History.Err()); err != nil {
		return trace{}, err
	}
	traces, err := g.traces(ctx, g.caseOf(commit), messages)
	if err != nil {
		return trace{}, err
	}
	return traces[0], nil
}
