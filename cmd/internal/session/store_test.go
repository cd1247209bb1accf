package session

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"example.com/git-twoengines/verdict/record"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWritersLoseNothingAndTheTimelineIsBounded(t *testing.T) {
	store := In(t.TempDir())
	const writers, each = 5, 42
	var group errgroup.Group
	for range writers {
		group.Go(func() (err error) {
			for i := 0; i < each && err == nil; i++ {
				err = store.Update(t.Context(), "s", func(s *Session) {
					s.Add(Event{Kind: Commit, Subject: strings.Repeat("é", 500), Usage: []record.Usage{{Engine: "codex", Calls: 1}}})
				})
			}
			return err
		})
	}
	must(t, group.Wait())
	s, err := store.Find("")
	must(t, err)
	if len(s.Events) != maxEvents || s.Dropped != writers*each-maxEvents || s.Usage[0].Calls != writers*each || len(s.Events[0].Subject) > maxLine+3 {
		t.Errorf("%d events, %d dropped, usage %+v", len(s.Events), s.Dropped, s.Usage)
	}
}

func TestOldSessionsGoAndADamagedOneHidesNoOther(t *testing.T) {
	store := In(t.TempDir())
	for i := range maxSessions + 3 {
		must(t, store.Update(t.Context(), fmt.Sprint(i), func(*Session) {}))
	}
	must(t, os.WriteFile(filepath.Join(store.Dir(fmt.Sprint(maxSessions+2)), timelineFile), []byte("{"), 0o600))
	if sessions, err := store.List(); len(sessions) != maxSessions-1 || err == nil {
		t.Errorf("%d sessions, %v", len(sessions), err)
	}
}

func TestAcceptedMemoriesAreCappedAndNeverPushedOut(t *testing.T) {
	store := In(t.TempDir())
	for i := range 2 * maxUnused {
		must(t, store.propose(t.Context(), "s", []string{fmt.Sprint("Fact ", i)}))
		if i > maxAccepted {
			continue
		}
		memories, err := store.Memories()
		must(t, err)
		if _, err := store.Decide(t.Context(), []string{memories[i].ID}, Accepted); (err != nil) != (i == maxAccepted) {
			t.Fatalf("accepting number %d: %v", i+1, err)
		}
	}
	memories, err := store.Memories()
	must(t, err)
	if counts := count(memories); counts[Accepted] != maxAccepted || counts[Proposed] != maxUnused {
		t.Errorf("kept %v", counts)
	}
}
