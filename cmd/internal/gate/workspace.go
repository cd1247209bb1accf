package gate

import (
	"context"
	"errors"
	"time"

	"example.com/git-twoengines/cmd/internal/workspace"
	"example.com/git-twoengines/notes/state"
)

// CheckedOut reports whether the user's own work tree holds the commit and was not left out by request.
func (g *Gate) CheckedOut() bool {
	return !g.request.Isolated && g.repo.Root != "" && g.Commit() == g.repo.Head.Commit
}

// InPlace reports whether the user's own work tree is the one that matters.
func (g *Gate) InPlace() bool { return g.CheckedOut() && !g.isolate }

// Workspace opens the user's work tree if that is the one that matters, unless private is set.
func (g *Gate) Workspace(ctx context.Context, private bool) (*workspace.Workspace, error) {
	return workspace.Open(ctx, g.repo, g.Commit(), private || !g.InPlace())
}

// InspectFirst opens the user's work tree if the run is in place, so that dirt
// is refused before anything else is asked. Otherwise it returns nil.
func (g *Gate) InspectFirst(ctx context.Context) (*workspace.Workspace, error) {
	if !g.InPlace() {
		return nil, nil // a private checkout is opened only when it is needed
	}
	return g.Workspace(ctx, false)
}

// Lock takes a lock that dies with the process, saying so if it has to wait.
func (g *Gate) Lock(ctx context.Context, name, holder string) (release func(), err error) {
	path := state.Path(g.repo.CommonDir, "locks", name)
	moment, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
	defer cancel()
	if release, err = state.LockFile(moment, path); !errors.Is(err, context.DeadlineExceeded) {
		return release, err
	}
	defer g.console.Start("waiting", "for "+holder).Done()
	return state.LockFile(ctx, path)
}
