package land

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/disk"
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

// announce gives the ticket its place, and tells other calls that it is on its way.
func (t *ticket) announce(ctx context.Context, commonDir string) (leave func(), _ error) {
	name := fmt.Sprintf("%020d-%s%s", time.Now().UnixNano(), rand.Text()[:8], ticketSuffix)
	t.path = filepath.Join(queueDir(commonDir), name)
	unlock, err := state.LockFile(ctx, t.path+ownerSuffix)
	if err != nil {
		return nil, err
	}
	return func() {
		unlock()
		t.remove()
	}, nil
}

// arrivalTime is how long a call is waited for, so that calls which start together share a stack.
// One that takes longer is having its branch reviewed.
const arrivalTime = 2 * time.Second

// anyArriving reports whether a call has just been announced and has yet to join the queue.
// It clears away what is left of those that were killed before they did.
func anyArriving(dir string, now time.Time) (arriving bool) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		name, isOwner := strings.CutSuffix(file.Name(), ownerSuffix)
		t := ticket{path: filepath.Join(dir, name)}
		info, err := file.Info()
		if !isOwner || err != nil || disk.Exists(t.path) {
			continue
		}
		age := now.Sub(info.ModTime()).Abs()
		switch {
		case !t.abandoned():
			arriving = arriving || age < arrivalTime
		case age > time.Minute: // a new file is not locked yet
			t.remove()
		}
	}
	return arriving
}

// takeTurn joins the queue and returns the ticket once it is done. Whenever
// nobody serves the queue, this process does.
func takeTurn(ctx context.Context, g *gate.Gate, t *ticket) (*ticket, error) {
	dir, path := queueDir(g.Repo().CommonDir), t.path
	if err := t.save(); err != nil {
		return nil, err
	}
	defer showProgress(ctx, g.Console(), t)()

	joined := time.Now()
	server := flock.New(dir + ".lock")
	err := state.Poll(ctx, func() (_ bool, err error) {
		if t, err = readTicket(path); err != nil || t.done() {
			return true, err
		}
		if time.Since(joined) < arrivalTime && anyArriving(dir, time.Now()) {
			return false, nil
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
