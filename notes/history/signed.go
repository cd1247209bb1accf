package history

import (
	"maps"
	"runtime"
	"sync"
	"time"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/sign"
	"example.com/git-twoengines/verdict/record"
)

// seals holds checked signatures by record id and signature id; nil stands for
// one that is missing or does not fit. An id is too short to stand for its
// record here, so a seal is used only for the very bytes it was opened for.
type seals map[pair]*sign.Seal

func sealKey(r record.Record) pair { return pair{r.ID, r.Signature} }

// Signed reports whether a key that the commit's signers file lists signed the
// record. The key must be valid today or, for the past, when the record was made.
func (h *History) Signed(commit string, r record.Record, past bool) bool {
	if r.Signature == "" {
		return false
	}
	at := time.Now()
	if past && r.Time.Before(at) {
		at = r.Time
	}
	if _, opened := h.seals[sealKey(r)]; !opened {
		opened, err := openSeals(h.store, []*record.Record{&r})
		h.fail(err)
		maps.Copy(h.seals, opened)
	}
	seal := h.seals[sealKey(r)]
	fits := seal.Covers(r.SignedBytes()) && (r.Kind == record.KindWaiver || !seal.WaiversOnly())
	return fits && h.Lists(commit, seal, at)
}

// Lists reports whether the commit's signers file allows the seal's key at the given time.
func (h *History) Lists(commit string, seal *sign.Seal, at time.Time) bool {
	text := h.Signers(commit)
	signers := remember(h, h.signers, text, func() (*sign.Signers, error) { return sign.NewSigners(h.repo, text), nil })
	if h.err != nil {
		return false
	}
	allowed, err := signers.Allow(h.ctx, seal, at)
	return !h.fail(err) && allowed
}

// signedRecords lists the signed records on those commits that ask for signatures.
func (e evidence) signedRecords() []*record.Record {
	var signed []*record.Record
	for commit, rules := range e.policies {
		records := e.notes[commit].Records
		for i := range records {
			if rules.signers != "" && records[i].Signature != "" {
				signed = append(signed, &records[i])
			}
		}
	}
	return signed
}

// openSeals checks signatures with one read and on all cores.
func openSeals(store *notes.Store, records []*record.Record) (seals, error) {
	ids := make([]string, len(records))
	for i, r := range records {
		ids[i] = r.Signature
	}
	armoured, err := store.Attachments(ids...)
	opened := make([]*sign.Seal, len(records))
	workers := min(runtime.GOMAXPROCS(0), len(records))
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker; i < len(records); i += workers {
				opened[i] = sign.Open(records[i].SignedBytes(), armoured[ids[i]])
			}
		})
	}
	group.Wait()
	found := make(seals, len(records))
	for i, r := range records {
		found[sealKey(*r)] = opened[i]
	}
	return found, err
}
