package gate

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/cmd/internal/report"
	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// entry collects records that are stored together or not at all.
type entry struct {
	gate     *Gate
	by       string
	addition notes.Addition
	last     record.Record
}

// newEntry also proves, before any costly work, that the user has an identity.
func (g *Gate) newEntry() (*entry, error) {
	by, err := g.identity()
	return &entry{gate: g, by: by}, err
}

// add completes a record of the gate's commit and returns it as stored.
func (e *entry) add(ctx context.Context, r record.Record) (record.Record, error) {
	const nonceLength = 6
	q := e.gate.Question
	r.Time, r.By, r.Commit, r.Tip, r.Nonce = time.Now(), e.by, q.Commit, q.Tip, strings.ToLower(rand.Text()[:nonceLength])
	r.NotFor = e.gate.notFor
	sealed, err := record.Seal(r)
	if err != nil {
		return r, err
	}
	e.sign(ctx, &sealed)
	e.addition.Add(sealed)
	e.last = sealed
	return sealed, nil
}

// store writes the entry. An interrupt does not stop it: finished work is not thrown away.
func (e *entry) store(ctx context.Context) error {
	message := fmt.Sprintf("%s %s on %s", e.last.Kind, e.last.Result, record.Short(e.last.Commit))
	return notes.Append(context.WithoutCancel(ctx), e.gate.Repo, e.by, message, e.addition)
}

// Record stores records about the gate's commit in one step and returns them as stored.
func (g *Gate) Record(ctx context.Context, records ...record.Record) ([]record.Record, error) {
	e, err := g.newEntry()
	if err != nil {
		return nil, err
	}
	stored := make([]record.Record, len(records))
	for i, r := range records {
		if stored[i], err = e.add(ctx, r); err != nil {
			return nil, err
		}
	}
	return stored, e.store(ctx)
}

// errUnrecorded marks finished work that could not be stored.
var errUnrecorded = errors.New("the result above is not recorded and does not count")

// unrecorded lets show print such work, among the diagnostics: it may have been paid for.
func (g *Gate) unrecorded(err error, show func(report.Printer)) error {
	g.console.Print(func() { show(g.console.Err) })
	return fmt.Errorf("%w: %w", errUnrecorded, err)
}

// withdraw takes back the user's own records among those that favourable picks,
// so that a run that is refused, fails or is killed leaves none standing (rule 3).
// It returns the case as it then stands.
func (g *Gate) withdraw(ctx context.Context, withdrawal record.Record, favourable func(*verdict.Case) []record.Record) (*verdict.Case, error) {
	go func() { _, _ = g.identity() }() // beside the reads below
	c, err := g.Case()
	if err != nil {
		return nil, err
	}
	me, err := g.identity()
	if err != nil {
		return nil, err
	}
	own := slices.DeleteFunc(favourable(c), func(r record.Record) bool { return !strings.EqualFold(email(r.By), email(me)) })
	if err := g.History.Err(); err != nil || len(own) == 0 || c.Landed() || g.landedElsewhere {
		return c, err
	}
	withdrawal.Result, withdrawal.Replaces = record.Withdrawn, verdict.IDs(own)
	if _, err := g.Record(ctx, withdrawal); err != nil {
		return nil, hint.For(err).
			Next("Nothing was run, and your earlier %s still stands: it could not be withdrawn", own[0].Result)
	}
	store, err := g.History.Store().WithOwnWrites(ctx)
	if err != nil {
		return nil, err
	}
	g.History.Use(store)
	return g.Case()
}

func email(identity string) string { return identity[strings.LastIndexByte(identity, '<')+1:] }
