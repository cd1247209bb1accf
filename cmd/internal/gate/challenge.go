package gate

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/report"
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
		if slices.Contains(builders, record.UnknownBuilder) && g.setting("", "builder") != "" {
			configured, err := g.parseBuilders(g.setting("", "builder"))
			if err != nil {
				return nil, err
			}
			builders = append(slices.DeleteFunc(builders, func(name string) bool { return name == record.UnknownBuilder }), configured...)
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

// Challenge is where a builder's commit stands with its reviewers.
type Challenge struct {
	Review *report.Review // nil if none was needed
	Open   []record.Finding
}

// Challenge has the commit reviewed, unless its evidence already answers. The
// builder's work starts after since ("" for the empty tree), which matters
// where the target already holds the commit. An error means no verdict.
func (g *Gate) Challenge(ctx context.Context, since string, opts ReviewOptions) (Challenge, error) {
	opts.unattended = true
	c, err := g.Case()
	if err != nil {
		return Challenge{}, err
	}
	if c.Landed() {
		g.request.Base = cmp.Or(since, g.Repo.EmptyTree())
		if g.Target.Tracking != "" {
			return g.challengePushed(ctx, c, opts)
		}
		g.standInForTip(ctx)
		g.request.Base = "" // so that a review starts at the last accepted commit
	}
	run, err := g.Run(ctx, RunOptions{Review: opts, SkipChecks: true, SkipTests: true})
	result := Challenge{Review: run.Review, Open: openFindings(run.Decision.Findings)}
	if err != nil || len(result.Open) > 0 {
		return result, err
	}
	for _, p := range run.Decision.Problems {
		if slices.Contains([]verdict.Code{verdict.BadRange, verdict.BadPolicy, verdict.Unreadable, verdict.NoReview, verdict.NotCovered}, p.Code) {
			return result, &p
		}
	}
	return result, nil
}

// challengePushed reviews a commit that went straight to the remote's target.
// The record names the real tip, so that it never passes for a review before landing.
func (g *Gate) challengePushed(ctx context.Context, c *verdict.Case, opts ReviewOptions) (result Challenge, err error) {
	if !slices.ContainsFunc(g.History.Notes(c.Commit)[c.Commit].Records, func(r record.Record) bool {
		return r.Kind == record.KindReview && r.Result != record.Withdrawn
	}) {
		review, err := g.Review(ctx, opts)
		if err == nil {
			result.Review, err = &review, g.Reload(ctx)
		}
		if err != nil {
			return result, err
		}
	}
	if c, err = g.Case(); err != nil {
		return result, err
	}
	result.Open = openFindings(c.Findings())
	return result, nil
}

func openFindings(standing []verdict.Standing) (open []record.Finding) {
	for _, finding := range verdict.OpenOnly(standing) {
		open = append(open, finding.Finding)
	}
	return open
}

// Consult puts a question about no code to the engine that would review opts.Builder.
func (g *Gate) Consult(ctx context.Context, opts ReviewOptions, prompt, schema string) (engine.Reply, error) {
	c, err := g.Case()
	if err != nil {
		return engine.Reply{}, err
	}
	p, err := g.choosePanel(ctx, c.Policy.Review, opts, splitNames(opts.Builder))
	if err != nil {
		return engine.Reply{}, err
	}
	p.engines, opts.readOnly = p.engines[:1], true
	seated, _, err := g.seat(p, opts)
	if err != nil {
		return engine.Reply{}, err
	}
	empty, err := os.MkdirTemp("", "twoengines-")
	if err != nil {
		return engine.Reply{}, err
	}
	defer os.RemoveAll(empty)
	return seated[0].Engine.Ask(ctx, engine.Request{Prompt: prompt, Schema: schema, Dir: empty})
}
