package remote

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
)

// SendAhead sends the evidence for the push whose pre-push hook we run in, unless
// that is a dry run. name and url are the hook's arguments.
func SendAhead(ctx context.Context, repo *git.Repo, name, url string, updates []git.Update) (Result, error) {
	command, err := runningPush(ctx)
	if err != nil || command.DryRun {
		return Result{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, hookTimeout, errors.New("the remote took too long"))
	defer cancel()
	receiving, err := command.receiving(ctx, repo, updates)
	if err != nil {
		return Result{}, err
	}
	r, err := Open(ctx, repo, name)
	if err != nil {
		return Result{}, err
	}
	return r.beforePush(ctx, url, receiving)
}

// pushCommand is how `git push` was called, which git does not tell its hook.
type pushCommand struct {
	DryRun bool
	Force  bool
}

// runningPush finds the `git push` among our parent processes.
func runningPush(ctx context.Context) (pushCommand, error) {
	for process := range ancestors(ctx) {
		if command, ok := parsePush(process.Args); ok {
			return command, nil
		}
	}
	return pushCommand{}, errors.New("cannot see how git push was called, so this may be a dry run")
}

// parsePush reads a command line as git does, abbreviated and bundled options included.
func parsePush(args []string) (command pushCommand, isPush bool) {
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

// receiving returns the commits that a push brings, by ref. It leaves out the
// updates that git lists for the hook although it is about to reject them.
func (c pushCommand) receiving(ctx context.Context, repo *git.Repo, updates []git.Update) (map[string]string, error) {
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
