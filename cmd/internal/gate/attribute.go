package gate

import (
	"context"
	"errors"
	"slices"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// Made is a commit that came about in a builder's shell.
type Made struct {
	Commit string
	Wrote  bool     // false if the builder only replayed it
	From   []string // the commits whose content it takes over
}

// Attribute records who is behind each commit, oldest first, and returns those
// that hold work of the builder's. Whoever wrote a commit also wrote its
// amended, squashed or rebased form.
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
	for _, m := range made {
		var builders []string
		for _, source := range m.From {
			if known[source] == nil {
				if known[source], err = g.buildersOf(ctx, source); err != nil {
					return nil, err
				}
			}
			builders = append(builders, known[source]...)
		}
		if m.Wrote {
			builders = append(builders, builder)
		}
		if !slices.Contains(builders, builder) {
			continue
		}
		if setting := g.setting("", "builder"); setting != "" && slices.Contains(builders, record.UnknownBuilder) {
			configured, err := g.parseBuilders(setting)
			if err != nil {
				return nil, err
			}
			builders = inPlaceOfUnknown(builders, configured)
		}
		known[m.Commit], own, g.Question.Commit = sortedSet(builders), append(own, m.Commit), m.Commit
		for _, name := range known[m.Commit] {
			if _, err := e.add(ctx, record.Record{Kind: record.KindBuilt, Result: record.Committed, Builder: name}); err != nil {
				return nil, err
			}
		}
	}
	if len(own) == 0 {
		return nil, nil
	}
	return own, e.store(ctx)
}

// buildersOf says who wrote one commit, going only by the traces it has.
func (g *Gate) buildersOf(ctx context.Context, commit string) ([]string, error) {
	q := g.Question
	q.Commit = commit
	if recorded := verdict.Open(g.History, q).RecordedBuilders(commit); len(recorded) > 0 {
		return recorded, g.History.Err()
	}
	messages, err := g.Repo.Messages(ctx, git.Between(commit, g.History.Commit(commit).Parents...)...)
	if err = errors.Join(err, g.History.Err()); err != nil {
		return nil, err
	}
	if signed := signatories(messages[0]); len(signed) > 0 {
		return signed, nil
	}
	return []string{record.UnknownBuilder}, nil
}
