package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/authorship"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/cmd/internal/settings"
	"example.com/git-twoengines/notes/checkout"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

const turnTimeout = time.Hour

// chooseFixer settles who fixes: the named engine, else the one that built the work.
// It counts as a builder from the first review on, so that it never judges its own reply.
func (l *loop) chooseFixer(ctx context.Context) error {
	g, config := l.start, l.start.Repo().Config
	c, err := g.Case()
	if err != nil || c.Landed() {
		return err
	}
	known := verdict.AuthorsOf(c, verdict.CommitIDs(c.Commits)...)
	builders, err := authorship.Builders(g, authorship.Given{Builder: l.Review.Builder}, known)
	if err != nil {
		return err
	}
	able := slices.DeleteFunc(slices.Concat(verdict.AuthorsOf(c, c.Commit).Names, builders), func(name string) bool {
		return !slices.Contains(engine.Builders(), name) && settings.Engine(config, name, "fix-command") == ""
	})
	fixer := l.Request.Fixer
	if fixer == "" && len(able) > 0 {
		fixer = able[0]
	}
	fixer = settings.Get(config, fixer, "fixer")
	if slices.Contains(builders, record.UnknownBuilder) && g.Console().Interactive {
		if builders, err = authorship.Ask(ctx, g, builders); err != nil {
			return err
		}
	}
	if fixer == "" && g.Console().Interactive {
		question := "Which engine should fix it, if need be: " + strings.Join(engine.Builders(), " or ") + "?"
		if fixer, err = g.Console().Ask(ctx, question, ""); err != nil {
			return err
		}
	}
	l.Result.Fixer = fixer
	// Naming the fixer must not stand in for a builder that nobody knows.
	if fixer != "" && !slices.Contains(builders, record.UnknownBuilder) {
		l.Review.Builder = strings.Join(settings.Set(append(builders, fixer)), ",")
	}
	return g.History().Err()
}

func (l *loop) newEngine() (engine.Builder, error) {
	g, name := l.start, l.Result.Fixer
	if name == "" {
		return nil, hint.Errorf("no engine that can fix code wrote this").
			Next("Name one with --fixer (%s); it then counts as a builder", strings.Join(engine.Builders(), " or "))
	}
	config := settings.EngineConfig(g.Repo().Config, name)
	config.Timeout = turnTimeout
	if l.budget > 0 {
		config.BudgetUSD = l.budget - l.spent()
	}
	return engine.NewBuilder(config, settings.Engine(g.Repo().Config, name, "fix-command"))
}

func (l *loop) prepareCheckout(ctx context.Context, g *gate.Gate, c *verdict.Case) error {
	if l.checkout != nil {
		return l.checkout.Reset(ctx, c.Commit)
	}
	own, err := checkout.OpenForWriting(ctx, g.Repo(), c.Commit)
	if err != nil {
		return err
	}
	l.checkout = own
	return pipeline.SetUp(ctx, g, c, own.Dir)
}

// build gives the fixer one turn, and makes what it did the loop's attempt.
func (l *loop) build(ctx context.Context) error {
	p, name := l.progress, l.Result.Fixer
	fixer, err := l.newEngine()
	if err != nil {
		return err
	}
	g, err := l.open(ctx, p.Head)
	if err != nil {
		return err
	}
	defer g.Close()
	c, err := g.Case()
	if err != nil {
		return err
	}
	if err := l.prepareCheckout(ctx, g, c); err != nil {
		return err
	}
	if p.Fixer != name || p.Dir != l.checkout.Dir {
		p.Fixer, p.Dir, p.Session = name, l.checkout.Dir, engine.Session{}
	}
	l.Result.Rounds++
	task := newTask(c, l.Decision, p)
	step := g.Console().Start("fix", fmt.Sprintf("round %d of %d: %s works on it", l.Result.Rounds, l.Request.Rounds, name))
	work, err := buildMarked(ctx, g.Repo().CommonDir, fixer, engine.Task{
		Prompt: task.Text(), Dir: l.checkout.Dir, GitDir: l.checkout.GitDir, Cache: l.checkout.DepsDir,
		Session: p.Session, Activity: step.Update,
	})
	step.Done()
	l.pay(work.Usage)
	p.Session = work.Session
	if err != nil {
		return errors.Join(builderError(err), p.save())
	}
	// The turn is paid for, so an interrupt no longer stops it from being kept.
	return l.keep(context.WithoutCancel(ctx), g, c, task, work.Reply)
}

func builderError(err error) error {
	next := "Run git twoengines fix again; it goes on from here"
	if _, spent := errors.AsType[*engine.QuotaError](err); spent {
		next = "Run git twoengines fix again once the quota resets; it goes on from here"
	}
	return hint.Errorf("the builder did not finish: %w", err).Next("%s", next)
}

// keep commits the builder's files, with the builder on record before anything points to the commit.
func (l *loop) keep(ctx context.Context, g *gate.Gate, c *verdict.Case, task prompt.Fix, said engine.Reply) error {
	repo := g.Repo()
	sign, err := repo.Config.SignsCommits()
	if err != nil {
		return err
	}
	commit, err := l.checkout.CommitFiles(ctx, l.checkout.GitDir, c.Commit, commitMessage(task), sign)
	if err != nil {
		return err
	}
	if commit != c.Commit {
		if err := repo.FetchCommit(ctx, l.checkout.GitDir, commit); err != nil {
			return err
		}
		changed := g.History().Changed(c.Commit, commit)
		if err := g.History().Err(); err != nil {
			return err
		}
		if forbidden := forbiddenPaths(changed, c.Policy.Policy, g.History().Policy(c.Commit).Policy); len(forbidden) > 0 {
			return l.discard("it changed " + strings.Join(forbidden, ", "))
		}
		deleted, err := l.deletedTests(ctx, c.Commit, commit)
		if err != nil {
			return err
		}
		if len(deleted) > 0 {
			return l.discard("it deleted " + strings.Join(deleted, ", "))
		}
		if err := l.attribute(ctx, commit, said.Usage); err != nil {
			return err
		}
	}
	l.progress.Attempt = &attempt{Commit: commit, Replies: parseReplies(said.Text, task.Findings)}
	return l.progress.save()
}

func (l *loop) attribute(ctx context.Context, commit string, spent record.Usage) error {
	g, err := l.open(ctx, commit)
	if err != nil {
		return err
	}
	defer g.Close()
	if _, err := authorship.Attribute(ctx, g, l.Result.Fixer, []authorship.Made{{Commit: commit, Wrote: true, Spent: &spent}}); err != nil {
		return err
	}
	return g.Repo().SetTrackingRef(ctx, keptRef(l.start.Commit()), commit)
}
