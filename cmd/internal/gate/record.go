package gate

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/git-twoengines/cmd/internal/setup"
	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/checkout"
	"example.com/git-twoengines/notes/sign"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/mask"
	"example.com/git-twoengines/verdict/record"
)

// Recorder writes evidence on a gate's commit.
type Recorder struct {
	gate    *Gate
	signing func() signing
	trial   func() trial
	canSign func() error
	earlier []string // see After
	hooks   sync.Once

	waiversOnly bool // the key is listed only for waivers
}

// Recorder returns the writer of the gate's evidence.
func (g *Gate) Recorder() *Recorder {
	if g.recorder == nil {
		g.recorder = &Recorder{gate: g}
		g.recorder.signing = sync.OnceValue(g.recorder.readSigning)
		g.recorder.trial = sync.OnceValue(func() trial { return g.recorder.trySigning(g.ctx, sign.Namespace) })
		g.recorder.canSign = sync.OnceValue(g.recorder.warnIfUnlisted)
	}
	return g.recorder
}

// Identity is the user, as records name them.
func (w *Recorder) Identity() (string, error) { return w.gate.identity() }

// CanSign returns an error if evidence must be signed and cannot be.
func (w *Recorder) CanSign() error { return w.canSign() }

// Ready finds out before costly work that its result could not be stored.
func (w *Recorder) Ready(ctx context.Context) error {
	checkout.Tidy(w.gate.repo)
	w.hooks.Do(func() { setup.Restore(ctx, w.gate.console, w.gate.repo) })
	return notes.Ready(ctx, w.gate.repo)
}

// Entry collects records that are stored together or not at all.
type Entry struct {
	recorder *Recorder
	masker   masker
	by       string
	addition notes.Addition
	last     record.Record
}

// Begin starts an entry. It fails if the user has no identity.
func (w *Recorder) Begin() (*Entry, error) {
	by, err := w.Identity()
	return &Entry{recorder: w, masker: masker{recorder: w, secrets: mask.New(os.Environ())}, by: by}, err
}

// Add completes a record and returns it as stored, with secrets masked.
// It is about the gate's commit unless it names another.
func (e *Entry) Add(ctx context.Context, r record.Record) (record.Record, error) {
	const nonceLength = 16 // 80 bits, so that nobody can check a guess at the words
	g := e.recorder.gate
	r.Time, r.By, r.Nonce = time.Now(), e.by, strings.ToLower(rand.Text()[:nonceLength])
	r.Commit = cmp.Or(r.Commit, g.Commit())
	stamp(g, &r)
	sealed, err := e.masker.seal(ctx, r)
	if err != nil {
		return r, err
	}
	if err := e.sign(ctx, &sealed); err != nil {
		return r, err
	}
	e.addition.Add(sealed)
	e.last = sealed
	return sealed, nil
}

// Attach adds a report, with secrets masked, and returns its id.
func (e *Entry) Attach(content []byte) string {
	g, text := e.recorder.gate, string(content)
	masked := e.masker.prepare(g.ctx, text)(text)
	return e.addition.Attach(g.repo, []byte(masked))
}

// Store writes the entry. An interrupt does not stop it: finished work is not thrown away.
func (e *Entry) Store(ctx context.Context) error {
	message := fmt.Sprintf("%s %s on %s", e.last.Kind, e.last.Result, record.Short(e.last.Commit))
	return notes.Append(context.WithoutCancel(ctx), e.recorder.gate.repo, e.by, message, e.addition)
}

// Record stores records in one step and returns them as stored.
func (w *Recorder) Record(ctx context.Context, records ...record.Record) ([]record.Record, error) {
	e, err := w.Begin()
	if err != nil {
		return nil, err
	}
	stored := make([]record.Record, len(records))
	for i, r := range records {
		if stored[i], err = e.Add(ctx, r); err != nil {
			return nil, err
		}
	}
	return stored, e.Store(ctx)
}

// ErrUnrecorded marks an Unrecorded.
var ErrUnrecorded = errors.New("the result above is not recorded and does not count")

// Unrecorded is finished work that could not be stored. It is still shown: it may have been paid for.
type Unrecorded struct {
	Result any
	Err    error
}

func (u *Unrecorded) Error() string   { return fmt.Sprintf("%v: %v", ErrUnrecorded, u.Err) }
func (u *Unrecorded) Unwrap() []error { return []error{ErrUnrecorded, u.Err} }

// Withdraw takes back the user's own records among those that favourable picks,
// so that a run that is refused, fails or is killed leaves none standing (rule 3).
// It returns the case as it then stands.
func (w *Recorder) Withdraw(ctx context.Context, withdrawal record.Record, favourable func(*verdict.Case) []record.Record) (*verdict.Case, error) {
	g := w.gate
	go func() { _, _ = g.identity() }() // beside the reads below
	c, err := g.Case()
	if err != nil {
		return nil, err
	}
	me, err := g.identity()
	if err != nil {
		return nil, err
	}
	own := slices.DeleteFunc(favourable(c), func(r record.Record) bool { return !strings.EqualFold(record.Email(r.By), record.Email(me)) })
	if err := g.history.Err(); err != nil || len(own) == 0 || c.Landed() || g.landedElsewhere {
		return c, err
	}
	withdrawal.Result, withdrawal.Replaces = record.Withdrawn, verdict.IDs(own)
	if _, err := w.Record(ctx, withdrawal); err != nil {
		return nil, hint.For(err).
			Next("Nothing was run, and your earlier %s still stands: it could not be withdrawn", own[0].Result)
	}
	store, err := g.history.Store().WithOwnWrites(ctx)
	if err != nil {
		return nil, err
	}
	g.history.Use(store)
	return g.Case()
}
