package remote

import (
	"fmt"
	"os"
	"path/filepath"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/proc"
)

// seenFile names the git command for which the hooks have nothing more to do. Git
// calls the reference-transaction hook for each ref that moves, and the hook's
// script reads this file so that it starts the program only once.
const seenFile = "seen"

func runID(process proc.Process) string { return fmt.Sprintln(process.ID, process.Started) }

// holdsRun reports whether a file of the state folder names this run of a command.
func holdsRun(repo *git.Repo, file string, process proc.Process) bool {
	last, err := os.ReadFile(state.Path(repo.CommonDir, stateFolder, file))
	return err == nil && string(last) == runID(process)
}

// saveRun may fail: the work is then only looked at again.
func saveRun(repo *git.Repo, file string, process proc.Process) {
	if dir, err := state.Dir(repo.CommonDir, stateFolder); err == nil {
		_ = os.WriteFile(filepath.Join(dir, file), []byte(runID(process)), 0o666)
	}
}
