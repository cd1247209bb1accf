package fix

import (
	"context"
	"os"
	"strconv"

	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/proc"
)

func markerPath(commonDir string, pid int) string {
	return state.Path(commonDir, "locks", "builder-"+strconv.Itoa(pid))
}

// buildMarked lets BelowBuilder know the builder's processes, whatever they do to their environment.
func buildMarked(ctx context.Context, commonDir string, builder engine.Builder, task engine.Task) (engine.Work, error) {
	marker := markerPath(commonDir, os.Getpid())
	unlock, err := state.LockFile(ctx, marker)
	if err != nil {
		return engine.Work{Session: task.Session}, err
	}
	defer os.Remove(marker)
	defer unlock()
	return builder.Build(ctx, task)
}

// BelowBuilder reports whether a builder of this clone started us, directly or not.
func BelowBuilder(ctx context.Context, commonDir string) bool {
	for process := range proc.Ancestors(ctx) {
		if building, _ := state.Held(markerPath(commonDir, process.ID)); building {
			return true
		}
	}
	return false
}
