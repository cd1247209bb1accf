package remote

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/state"
)

// syncCursor is where the last exchange in one direction left off, so that the next
// one looks only at what changed since. Without one, all differences are looked at.
type syncCursor struct {
	tips
	Again []string `json:"again,omitempty"` // objects whose notes were passed over

	// For sending: all that could go while the remote had these refs is there.
	Refs    map[string]string `json:"refs,omitempty"`
	Offered map[string]string `json:"offered,omitempty"` // pushes that may or may not have arrived
	Stale   map[string]string `json:"stale,omitempty"`   // remote-tracking branches that it said were out of date
	// Confirmed is its notes commit by its own word: a tracking ref may date from another URL.
	Confirmed string `json:"confirmed,omitempty"`
	Shallow   string `json:"shallow,omitempty"` // deepening shows more commits under the same refs
}

const stateFolder = "sync"

type direction string

const (
	inward  direction = "in"
	outward direction = "out"
)

func (p peer) cursorName(d direction) string {
	if d == inward {
		return digest(p.tracking) + ".in"
	}
	return digest(p.tracking+" "+p.url) + ".out"
}

// loadCursor returns nil for a cursor that is missing, damaged or about commits that are gone.
func (p peer) loadCursor(d direction) *syncCursor {
	m, err := state.Read[syncCursor](state.Path(p.repo.CommonDir, stateFolder, p.cursorName(d)))
	if err != nil {
		return nil
	}
	found, err := p.repo.Lookup(without([]string{m.Local, m.Remote, m.Confirmed}, []string{""})...)
	for _, object := range found {
		if object.Kind != "commit" {
			return nil
		}
	}
	if err != nil {
		return nil
	}
	return &m
}

// saveCursor may fail: the earlier cursor stays true.
func (p peer) saveCursor(d direction, m syncCursor) {
	dir, err := state.Dir(p.repo.CommonDir, stateFolder)
	if err != nil {
		return
	}
	file, err := os.CreateTemp(dir, "new-")
	if err != nil {
		return
	}
	defer os.Remove(file.Name())
	if err := json.NewEncoder(file).Encode(m); file.Close() == nil && err == nil {
		_ = os.Rename(file.Name(), filepath.Join(dir, p.cursorName(d)))
	}
}

// ForgetProgress makes the next exchange with every remote look at all differences.
func ForgetProgress(repo *git.Repo) error {
	return os.RemoveAll(state.Path(repo.CommonDir, stateFolder))
}

// candidates lists the objects whose notes may need to cross.
func (p peer) candidates(since *syncCursor, now tips) ([]string, error) {
	if since == nil {
		return notes.Changed(p.repo, now.Local, now.Remote)
	}
	here, err := notes.Changed(p.repo, since.Local, now.Local)
	if err != nil {
		return nil, err
	}
	there, err := notes.Changed(p.repo, since.Remote, now.Remote)
	return slices.Concat(here, there, since.Again), err
}
