package gate

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/quotes"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/verdict/mask"
	"example.com/git-twoengines/verdict/record"
)

// MaskSecrets masks keys as the recorder does. Use it on a text before you cut it, or compare it with a stored one.
func MaskSecrets(text string) string { return mask.New(os.Environ()).Mask(text) }

// ProtectCommand is for a run whose command is not the policy's. If that holds a short password, its digest
// would let anybody check guesses, so it gets one that only this clone can make.
func ProtectCommand(g *Gate, run *record.Run) {
	if !mask.New(os.Environ()).HasGuessable(run.Command) {
		return
	}
	key := rand.Text()
	// Without the file, the command only looks like a new one each time.
	_ = state.Update(g.ctx, state.Path(g.repo.CommonDir, "key.json"), func(kept *string) error {
		*kept = cmp.Or(*kept, key)
		key = *kept
		return nil
	})
	run.SetCommandID(record.DigestOf(key, run.Command))
}

// After tells the recorder of earlier versions of the work, which an answer or a decision may quote.
// What they held and the gate's commit does not is masked. The branch's own earlier commits need no naming.
func (w *Recorder) After(commits ...string) *Recorder {
	w.earlier = append(w.earlier, commits...)
	return w
}

// masker takes out of an entry's words what must not go to a remote with the gate's commit.
type masker struct {
	recorder *Recorder
	secrets  mask.Secrets
	dropped  map[string]*quotes.Dropped // by the sources of the words; nil until needed
	earlier  []string
	failed   bool // quotes could not be looked for, so the words must stay with the earlier commits
}

// seal is record.Seal with masking.
func (m *masker) seal(ctx context.Context, r record.Record) (record.Record, error) {
	// Commands quote no earlier round, and a restated finding was masked when it was raised.
	if r.Run != nil || r.Finding != nil && len(r.WordsFrom) > 0 || r.Words() == "" {
		return record.SealMasked(r, m.secrets.Mask)
	}
	mask := m.prepare(ctx, r.Words(), r.WordsFrom...)
	if m.failed {
		r.WordsFrom = slices.Concat(r.WordsFrom, m.earlier)
	}
	return record.SealMasked(r, mask)
}

// prepare returns the function that masks text, or any line of it. What it quotes
// of the sources can stay, since it waits until the remote has them.
func (m *masker) prepare(ctx context.Context, text string, sources ...string) func(string) string {
	ctx = context.WithoutCancel(ctx) // finished work is stored in any case
	g := m.recorder.gate
	if m.dropped == nil {
		m.earlier = slices.Concat(m.recorder.earlier, reviewedBefore(ctx, g))
		m.dropped = map[string]*quotes.Dropped{}
	}
	key := strings.Join(sources, " ")
	if m.dropped[key] == nil {
		m.dropped[key] = quotes.New(g.repo, quotes.Rewrite{Commit: g.Commit(), Earlier: m.earlier, Sources: sources, Landed: g.question.Tip})
	}
	dropped := m.dropped[key]
	if _, err := dropped.Search(ctx, text); err != nil && !m.failed {
		m.failed = true
		m.recorder.warn("this text stays in your clone, because it may quote earlier commits: ", err)
	}
	return func(part string) string { return dropped.Mask(m.secrets.Mask(part)) }
}

// reviewedBefore lists the reviewed commits that an amend or rebase of the branch left behind.
func reviewedBefore(ctx context.Context, g *Gate) []string {
	tips, _ := PreviousTips(ctx, g) // a branch need not have a reflog
	notes := g.history.Notes(tips...)
	return slices.DeleteFunc(tips, func(id string) bool {
		return !slices.ContainsFunc(notes[id].Records, func(r record.Record) bool { return r.Review != nil || r.Finding != nil })
	})
}
