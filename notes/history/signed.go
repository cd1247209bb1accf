package history

import (
	"runtime"
	"sync"
	"time"

	"example.com/git-twoengines/notes/sign"
	"example.com/git-twoengines/verdict/record"
)

// signatures is what is known about signed evidence. It fills only under a signing policy.
type signatures struct {
	signersText map[string]string        // by commit
	signers     map[string]*sign.Signers // by their text
	seals       map[string]*sign.Seal    // by stored line; nil if its signature is missing or does not fit
	unopened    []record.Record
}

func newSignatures() signatures {
	return signatures{signersText: map[string]string{}, signers: map[string]*sign.Signers{}}
}

// Signers returns the text of the signers file that the commit's policy names.
func (h *History) Signers(commit string) string {
	file := h.Policy(commit).Signing.Signers
	if file == "" {
		return ""
	}
	return remember(h, h.signersText, commit, func() (string, error) {
		data, _, err := h.repo.ReadFile(commit, file)
		return string(data), err
	})
}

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
	if _, opened := h.seals[r.Line()]; !opened {
		h.openSeals(r)
	}
	return h.Lists(commit, h.seals[r.Line()], at)
}

// Lists reports whether the commit's signers file allows the seal's key at the given time.
func (h *History) Lists(commit string, seal *sign.Seal, at time.Time) bool {
	text := h.Signers(commit)
	signers := remember(h, h.signers, text, func() (*sign.Signers, error) { return sign.NewSigners(h.repo, text), nil })
	if h.err != nil {
		return false
	}
	var allowed bool
	allowed, h.err = signers.Allow(h.ctx, seal, at)
	return allowed
}

// openSeals checks the record's signature along with every other that was read
// since the last time, so that a long history costs one read and uses all cores.
func (h *History) openSeals(first record.Record) {
	records := append(h.unopened, first)
	h.unopened = nil
	ids := make([]string, len(records))
	for i, r := range records {
		ids[i] = r.Signature
	}
	armoured, err := h.store.Attachments(ids...)
	if h.err == nil {
		h.err = err
	}
	seals := make([]*sign.Seal, len(records))
	workers := min(runtime.GOMAXPROCS(0), len(records))
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker; i < len(records); i += workers {
				seals[i] = sign.Open(records[i].SignedBytes(), armoured[ids[i]])
			}
		})
	}
	group.Wait()
	for i, r := range records {
		h.seals[r.Line()] = seals[i]
	}
}

// expectSeals notes the signed records of a note that was just read.
func (h *History) expectSeals(note record.Note) {
	for _, r := range note.Records {
		if r.Signature != "" {
			h.unopened = append(h.unopened, r)
		}
	}
}
