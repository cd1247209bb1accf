package session

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

const timelineFile = "timeline.json"

// Store is the sessions of one clone, from all its work trees.
type Store struct{ dir string }

// In returns the store in a common git directory. It creates nothing.
func In(commonDir string) Store { return Store{state.Path(commonDir)} }

// Dir is the folder of one session, which goes when the session is pruned.
// The id comes from outside, so it is no part of the path.
func (s Store) Dir(id string) string {
	sum := sha256.Sum256([]byte(id))
	return filepath.Join(s.dir, "sessions", hex.EncodeToString(sum[:12]))
}

func (s Store) folders() ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(s.dir, "sessions"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var folders []string
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, filepath.Join(s.dir, "sessions", entry.Name()))
		}
	}
	return folders, err
}

// List returns the sessions, newest first. The error names those that could
// not be read; the others are returned with it.
func (s Store) List() ([]Session, error) {
	folders, err := s.folders()
	sessions := []Session{}
	for _, folder := range folders {
		if one, readErr := state.Read[Session](filepath.Join(folder, timelineFile)); readErr == nil {
			sessions = append(sessions, one)
		} else if !errors.Is(readErr, fs.ErrNotExist) {
			err = errors.Join(err, readErr)
		}
	}
	slices.SortFunc(sessions, func(a, b Session) int { return b.Started.Compare(a.Started) })
	return sessions, err
}

// Find returns the session whose id starts with prefix, or the newest for "".
func (s Store) Find(prefix string) (Session, error) {
	if exact, err := state.Read[Session](filepath.Join(s.Dir(prefix), timelineFile)); !errors.Is(err, fs.ErrNotExist) {
		return exact, err
	}
	sessions, err := s.List()
	sessions = slices.DeleteFunc(sessions, func(one Session) bool { return !strings.HasPrefix(one.ID, prefix) })
	switch {
	case len(sessions) == 1 || len(sessions) > 1 && prefix == "":
		return sessions[0], nil
	case len(sessions) > 1:
		return Session{}, hint.Errorf("%d sessions have an id that starts with %q", len(sessions), prefix).
			Next("Give more of it; git twoengines session list shows them")
	case err != nil:
		return Session{}, err
	case prefix == "":
		return Session{}, hint.Errorf("there is no session yet").
			Next("Start one in your agent with /twoengines:challenger")
	}
	return Session{}, hint.Errorf("no session has the id %q", prefix).
		Next("git twoengines session list shows them")
}

// Update changes a session, creating it first if it is new.
func (s Store) Update(ctx context.Context, id string, change func(*Session)) error {
	return state.Update(ctx, filepath.Join(s.Dir(id), timelineFile), func(one *Session) error {
		if one.ID == "" {
			*one = Session{ID: id, Started: time.Now(), Asked: []string{}, Events: []Event{}, Usage: []record.Usage{}}
			s.prune()
		}
		change(one)
		return nil
	})
}

// prune removes the sessions that have been idle longest.
func (s Store) prune() {
	folders, _ := s.folders()
	if len(folders) <= maxSessions {
		return
	}
	active := map[string]time.Time{}
	for _, folder := range folders {
		if info, err := os.Stat(folder); err == nil {
			active[folder] = info.ModTime()
		}
	}
	slices.SortFunc(folders, func(a, b string) int { return active[b].Compare(active[a]) })
	for _, folder := range folders[maxSessions:] {
		_ = os.RemoveAll(folder)
	}
}
