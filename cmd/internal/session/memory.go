package session

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/verdict/hint"
)

const (
	maxProposals = 5   // from one session
	maxMemory    = 300 // bytes
	maxAccepted  = 25  // so that all fit in a hook's reply
	maxUnused    = 100 // proposed, and likewise rejected
)

// State is what the person made of a proposal.
type State string

// The states.
const (
	Proposed State = "proposed"
	Accepted State = "accepted"
	Rejected State = "rejected"
)

// Memory is a sentence that a model thinks later sessions should know.
type Memory struct {
	ID      string    `json:"id"`
	Text    string    `json:"text"`
	State   State     `json:"state"`
	Session string    `json:"session"`
	Time    time.Time `json:"time"`
}

func (s Store) memoryFile() string { return filepath.Join(s.dir, "memory.json") }

// Memories lists the memories in every state, oldest first.
func (s Store) Memories() ([]Memory, error) {
	memories, err := state.Read[[]Memory](s.memoryFile())
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return append([]Memory{}, memories...), err
}

// propose adds a session's proposals, except those that were made before.
func (s Store) propose(ctx context.Context, session string, texts []string) error {
	return state.Update(ctx, s.memoryFile(), func(memories *[]Memory) error {
		for _, text := range texts[:min(len(texts), maxProposals)] {
			text = Shorten(strings.Join(strings.Fields(text), " "), maxMemory)
			sum := sha256.Sum256([]byte(strings.ToLower(text)))
			if id := hex.EncodeToString(sum[:4]); text != "" && indexOf(*memories, id) < 0 {
				*memories = append(*memories, Memory{ID: id, Text: text, State: Proposed, Session: session, Time: time.Now()})
			}
		}
		left := count(*memories)
		*memories = slices.DeleteFunc(*memories, func(m Memory) bool {
			left[m.State]--
			return m.State != Accepted && left[m.State] >= maxUnused
		})
		return nil
	})
}

// Decide accepts or rejects memories, all of them or none, and returns them.
func (s Store) Decide(ctx context.Context, ids []string, to State) (decided []Memory, err error) {
	err = state.Update(ctx, s.memoryFile(), func(memories *[]Memory) error {
		for _, id := range ids {
			i := indexOf(*memories, id)
			if i < 0 {
				return hint.Errorf("no memory has the id %q", id).Next("git twoengines memory list shows them")
			}
			(*memories)[i].State = to
			decided = append(decided, (*memories)[i])
		}
		if to == Accepted && count(*memories)[Accepted] > maxAccepted {
			return hint.Errorf("at most %d memories can be accepted", maxAccepted).
				Next("Drop one first: git twoengines memory reject <id>")
		}
		return nil
	})
	return decided, err
}

func indexOf(memories []Memory, id string) int {
	return slices.IndexFunc(memories, func(m Memory) bool { return m.ID == id })
}

func count(memories []Memory) map[State]int {
	counts := map[State]int{}
	for _, m := range memories {
		counts[m.State]++
	}
	return counts
}
