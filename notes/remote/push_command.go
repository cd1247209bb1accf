package remote

import (
	"context"
	"strings"

	"example.com/git-twoengines/notes/git"
)

// pushCommand is how `git push` was called, which git does not tell its hook.
type pushCommand struct {
	DryRun   bool
	Force    bool
	NoVerify bool
}

// parsePush reads the arguments of a push as git does, abbreviated and bundled options included.
func parsePush(args []string) pushCommand {
	var command pushCommand
	for i := 0; i < len(args); i++ {
		arg := args[i]
		abbreviates := func(option string, shortest int) bool { return len(arg) >= shortest && strings.HasPrefix(option, arg) }
		switch {
		case abbreviates("--dry-run", len("--dr")):
			command.DryRun = true
		case abbreviates("--no-dry-run", len("--no-dr")):
			command.DryRun = false
		case strings.HasPrefix(arg, "+"), arg == "--force", strings.HasPrefix(arg, "--force-w"),
			abbreviates("--mirror", len("--m")):
			command.Force = true
		case abbreviates("--no-verify", len("--no-veri")):
			command.NoVerify = true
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
	return command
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
