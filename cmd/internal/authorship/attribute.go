package authorship

import (
	"context"
	"errors"
	"slices"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/settings"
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
func Attribute(ctx context.Context, g *gate.Gate, builder string, made []Made) (own []string, err error) {
	if _, err := parseBuilders(g, builder); err != nil {
		return nil, err
	}
	e, err := g.Recorder().Begin()
	if err != nil {
		return nil, err
	}
	known := map[string][]string{}
	recorded := false
	for _, m := range made {
		if m.Unsure && hasBuilt(g.History().Notes(m.Commit)[m.Commit]) {
			continue // another session saw it made
		}
		builders, err := buildersBehind(ctx, g, builder, m, known)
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
		if setting := settings.Get(g.Repo().Config, "", "builder"); setting != "" && slices.Contains(builders, record.UnknownBuilder) {
			configured, err := parseBuilders(g, setting)
			if err != nil {
				return nil, err
			}
			builders = inPlaceOfUnknown(builders, configured)
		}
		known[m.Commit], recorded = settings.Set(builders), true
		for _, name := range known[m.Commit] {
			if _, err := e.Add(ctx, record.Record{Kind: record.KindBuilt, Result: record.Committed, Builder: name, Commit: m.Commit}); err != nil {
				return nil, err
			}
		}
	}
	if !recorded {
		return own, nil
	}
	return own, e.Store(ctx)
}

// buildersBehind lists who may have written a commit. known holds what was found so far.
func buildersBehind(ctx context.Context, g *gate.Gate, builder string, m Made, known map[string][]string) ([]string, error) {
	var builders []string
	if m.Wrote {
		self, err := traceOf(ctx, g, m.Commit)
		if err != nil {
			return nil, err
		}
		if builders = self.builders; !m.Unsure || self.partial {
			builders = append(builders, builder)
		}
	}
	for _, source := range m.From {
		if known[source] == nil {
			t, err := traceOf(ctx, g, source)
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

func traceOf(ctx context.Context, g *gate.Gate, commit string) (trace, error) {
	messages, err := g.Repo().Messages(ctx, git.Between(commit, g.History().Commit(commit).Parents...)...)
	if err = errors.Join(err, g.History().Err()); err != nil {
		return trace{}, err
	}
	traces, err := tracesOf(ctx, g, caseOf(g, commit), messages)
	if err != nil {
		return trace{}, err
	}
	return traces[0], nil
}
