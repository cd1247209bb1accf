package land

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes/state"
)

// Each ticket is a file, beside one that its owner keeps locked while it lives.
const (
	ticketSuffix = ".json"
	ownerSuffix  = ".owner"
)

func queueDir(commonDir string) string { return state.Path(commonDir, "queue") }

// abandoned reports whether the ticket's owner was interrupted or killed.
func (t *ticket) abandoned() bool {
	held, _ := state.Held(t.path + ownerSuffix) // a file that is gone is held by nobody
	return !held
}

func (t *ticket) remove() {
	_ = os.Remove(t.path)
	_ = os.Remove(t.path + ownerSuffix)
}

func readTicket(path string) (*ticket, error) {
	t, err := state.Read[ticket](path)
	t.path = path
	return &t, err
}

// readQueue returns the tickets, oldest first. One that cannot be read is being removed.
func readQueue(commonDir string) []*ticket {
	files, _ := os.ReadDir(queueDir(commonDir))
	var tickets []*ticket
	for _, file := range files {
		if filepath.Ext(file.Name()) != ticketSuffix {
			continue
		}
		if t, err := readTicket(filepath.Join(queueDir(commonDir), file.Name())); err == nil {
			tickets = append(tickets, t)
		}
	}
	return tickets
}

// Queued is a branch that waits to land.
type Queued struct {
	Branch string `json:"branch"`
	Commit string `json:"commit"`
	Target string `json:"target"`
	State  State  `json:"state"`
}

// Queue lists the branches that wait to land in a clone, first come first.
func Queue(commonDir string) []Queued {
	queue := []Queued{}
	for _, t := range slices.DeleteFunc(readQueue(commonDir), (*ticket).abandoned) {
		for _, e := range t.Entries {
			if !e.done() {
				queue = append(queue, Queued{Branch: e.Name, Commit: e.Commit, Target: t.Route.Target, State: e.State})
			}
		}
	}
	return queue
}

// takeTurn joins the queue and returns the ticket once it is done. Whenever
// nobody serves the queue, this process does.
func takeTurn(ctx context.Context, g *gate.Gate, t *ticket) (*ticket, error) {
	dir := queueDir(g.Repo().CommonDir)
	path := filepath.Join(dir, fmt.Sprintf("%020d-%s%s", time.Now().UnixNano(), rand.Text()[:8], ticketSuffix))
	t.path = path
	unlock, err := state.LockFile(ctx, path+ownerSuffix)
	if err != nil {
		return nil, err
	}
	defer t.remove()
	defer unlock()
	if err := t.save(); err != nil {
		return nil, err
	}
	defer showProgress(ctx, g.Console(), t)()

	server := flock.New(dir + ".lock")
	err = state.Poll(ctx, func() (bool, error) {
		if t, err = readTicket(path); err != nil || t.done() {
			return true, err
		}
		if free, err := server.TryLock(); !free {
			return false, err
		}
		defer server.Close()
		return false, serve(ctx, g, nextBatch(readQueue(g.Repo().CommonDir)))
	})
	return t, err
}

// nextBatch returns the oldest ticket that waits, with all that share its route.
func nextBatch(tickets []*ticket) (batch []*ticket) {
	for _, t := range tickets {
		switch {
		case t.abandoned():
			t.remove()
		case !t.done() && (len(batch) == 0 || reflect.DeepEqual(t.Route, batch[0].Route)):
			batch = append(batch, t)
		}
	}
	return batch
}

// showProgress keeps a line for each of the ticket's branches until stop is called.
func showProgress(ctx context.Context, ui *console.Console, t *ticket) (stop func()) {
	steps := map[string]*console.Step{}
	for _, e := range t.Entries {
		if !e.done() {
			steps[e.Name] = ui.Start(e.Name, "in the queue for "+t.Route.Target)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		_ = state.Poll(ctx, func() (bool, error) {
			now, err := readTicket(t.path)
			for _, e := range now.Entries {
				if step := steps[e.Name]; step != nil {
					step.Update(string(e.State))
				}
			}
			return false, err
		})
	})
	return func() {
		cancel()
		watching.Wait()
		for _, step := range steps {
			step.Done()
		}
	}
}
