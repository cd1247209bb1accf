package remote

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// hookTimeout bounds how long a hook holds up the user's git command.
const hookTimeout = 5 * time.Minute

func program(arg string) string {
	return strings.TrimSuffix(filepath.Base(strings.Trim(arg, `"`)), ".exe")
}

// gitCommand splits git's command line at its command, which is "" for another program's.
func gitCommand(args []string) (command string, rest []string) {
	command, rest = firstOperand(args)
	if runtime.GOOS == "linux" {
		return command, rest
	}
	return skipSplitValue(command, rest)
}

// skipSplitValue is for systems that split arguments at spaces, where the end of
// an option's value, as in -C "My Project", looks like the command.
func skipSplitValue(command string, rest []string) (string, []string) {
	known := func(arg string) bool {
		return slices.Contains([]string{"push", "fetch", "pull", "merge", "rebase", "twoengines"}, arg)
	}
	at := slices.IndexFunc(rest, known)
	if known(command) || at < 0 {
		return command, rest
	}
	return rest[at], rest[at+1:]
}

func firstOperand(args []string) (command string, rest []string) {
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
