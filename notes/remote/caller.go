package remote

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/runner/proc"
)

// hookTimeout bounds how long a hook holds up the user's git command.
const hookTimeout = 5 * time.Minute

// ancestors yields our parent processes, nearest first.
func ancestors(ctx context.Context) iter.Seq[proc.Process] {
	const maxGenerations = 16 // hook managers come between
	return func(yield func(proc.Process) bool) {
		pid := os.Getppid()
		for range maxGenerations {
			process, err := proc.Describe(ctx, pid)
			if err != nil || !yield(process) {
				return
			}
			pid = process.Parent
		}
	}
}

func program(arg string) string {
	return strings.TrimSuffix(filepath.Base(strings.Trim(arg, `"`)), ".exe")
}

// gitCommand splits git's command line at its command, which is "" for another program's.
func gitCommand(args []string) (command string, rest []string) {
	// Where arguments are split at spaces, the program's path may be several of them.
	start := slices.IndexFunc(args, func(arg string) bool {
		return slices.Contains([]string{"git", "git-fetch", "git-pull", "git-push"}, program(arg))
	})
	if start < 0 {
		return "", nil
	}
	if command, dashed := strings.CutPrefix(program(args[start]), "git-"); dashed {
		return command, args[start+1:]
	}
	for i := start + 1; i < len(args); i++ {
		if slices.Contains([]string{"-c", "-C", "--git-dir", "--work-tree", "--namespace", "--config-env"}, args[i]) {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			return args[i], args[i+1:]
		}
	}
	return "", nil
}
