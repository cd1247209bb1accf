package remote

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/proc"
)

// Update is one ref that a push changes; an empty id stands for no object.
type Update struct {
	Ref      string // its name on the remote
	Old, New string
}

// ReadUpdates reads what git gives a pre-push hook on stdin.
func ReadUpdates(input io.Reader) ([]Update, error) {
	var updates []Update
	lines := bufio.NewScanner(input)
	for lines.Scan() {
		// The local name comes first, as the user typed it, and may hold spaces.
		switch fields := strings.Fields(lines.Text()); {
		case len(fields) >= 4:
			fields = fields[len(fields)-3:]
			updates = append(updates, Update{Ref: fields[1], Old: ObjectID(fields[2]), New: ObjectID(fields[0])})
		case len(fields) > 0:
			return nil, fmt.Errorf("%q is not a line that git gives a pre-push hook", lines.Text())
		}
	}
	return updates, lines.Err()
}

// ObjectID turns the zeros by which git tells a hook of no object into "".
func ObjectID(field string) string {
	if strings.Trim(field, "0") == "" {
		return ""
	}
	return field
}

// PushCommand is how `git push` was called, which git does not tell its hook.
type PushCommand struct {
	DryRun bool
	Force  bool
}

// RunningPush finds the `git push` among our parent processes.
func RunningPush(ctx context.Context) (PushCommand, error) {
	const maxGenerations = 16 // hook managers come between
	pid := os.Getppid()
	for range maxGenerations {
		process, err := proc.Describe(ctx, pid)
		if err != nil {
			break
		}
		if command, ok := parsePush(process.Args); ok {
			return command, nil
		}
		pid = process.Parent
	}
	return PushCommand{}, errors.New("cannot see how git push was called, so this may be a dry run")
}

// parsePush reads a command line as git does, abbreviated and bundled options included.
func parsePush(args []string) (command PushCommand, isPush bool) {
	program := func(arg string) string { return strings.TrimSuffix(filepath.Base(strings.Trim(arg, `"`)), ".exe") }
	// Where arguments are split at spaces, the program's path may be several of them.
	start := slices.IndexFunc(args, func(arg string) bool { return program(arg) == "git" || program(arg) == "git-push" })
	if start < 0 {
		return command, false
	}
	if args = args[start:]; program(args[0]) == "git" {
		if start = slices.Index(args, "push"); start < 0 {
			return command, false
		}
		args = args[start:]
	}
	for i := 1; i < len(args); i++ {
		arg := args[i]
		abbreviates := func(option string, shortest int) bool { return len(arg) >= shortest && strings.HasPrefix(option, arg) }
		switch {
		case abbreviates("--dry-run", len("--dr")):
			command.DryRun = true
		case abbreviates("--no-dry-run", len("--no-dr")):
			command.DryRun = false
		case strings.HasPrefix(arg, "+"), arg == "--force", strings.HasPrefix(arg, "--force-w"), abbreviates("--mirror", len("--m")):
			command.Force = true
		case abbreviates("--push-option", len("--pu")):
			i++
		case strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--"):
			letters, value, takesValue := strings.Cut(arg, "o")
			command.DryRun = command.DryRun || strings.Contains(letters, "n")
			command.Force = command.Force || strings.Contains(letters, "f")
			if takesValue && value == "" {
				i++
			}
		}
	}
	return command, true
}

// Receiving returns the commits that a push brings, by ref. It leaves out the
// updates that git lists for the hook although it is about to reject them.
func (c PushCommand) Receiving(ctx context.Context, repo *git.Repo, updates []Update) (map[string]string, error) {
	var before []string
	for _, update := range updates {
		if update.Old != "" && !c.Force {
			before = append(before, update.Old)
		}
	}
	known, err := repo.Present(ctx, before)
	receiving := map[string]string{}
	for _, update := range updates {
		_, fetched := known[update.Old]
		if update.New != "" && (c.Force || update.Old == "" || fetched && !strings.HasPrefix(update.Ref, "refs/tags/")) {
			receiving[update.Ref] = update.New
		}
	}
	return receiving, err
}
