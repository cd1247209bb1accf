package remote

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/state"
)

// NamedFetch is a running `git fetch` or `git pull` that names what it wants,
// so that git passes over the refspec that brings the evidence.
type NamedFetch struct {
	Remote string
	run    string // tells this run of the command from any other
}

// RunningNamedFetch finds the one whose hook we run in, if any. It starts no git.
func RunningNamedFetch(ctx context.Context) (NamedFetch, bool) {
	var found NamedFetch
	for process := range ancestors(ctx) {
		command, args := gitCommand(process.Args)
		run := fmt.Sprint(process.ID, " ", process.Started)
		switch {
		case found.Remote != "":
			if command == "pull" {
				found.run = run // its merge calls the hook again
			}
			return found, true
		case command == "fetch" || command == "pull":
			if found = (NamedFetch{Remote: bypassedRemote(args), run: run}); found.Remote == "" || command == "pull" {
				return found, found.Remote != ""
			}
		case !slices.Contains([]string{"", "twoengines", "merge", "rebase"}, command):
			return found, false
		}
	}
	return found, found.Remote != ""
}

// Complete brings the evidence that the fetch left behind. Git calls the hook
// for each ref that moves; only the first call reaches the remote.
func (f NamedFetch) Complete(ctx context.Context, repo *git.Repo) (Result, error) {
	if !slices.Contains(repo.Config.FetchRefspecs(f.Remote), git.Refspec(Refspec(f.Remote))) {
		return Result{}, nil // a plain fetch would bring none either
	}
	dir, err := state.Dir(repo.CommonDir, stateFolder)
	if err != nil {
		return Result{}, err
	}
	path := filepath.Join(dir, digest(f.Remote)+".fetch")
	if last, err := os.ReadFile(path); err == nil && string(last) == f.run {
		return Result{}, nil
	}
	_ = os.WriteFile(path, []byte(f.run), 0o666) // without it the remote is only asked again
	ctx, cancel := context.WithTimeoutCause(ctx, hookTimeout, errors.New("the remote took too long"))
	defer cancel()
	r, err := Open(ctx, repo, f.Remote)
	if err != nil {
		return Result{}, err
	}
	return r.Sync(ctx, Options{FetchOnly: true})
}

// bypassedRemote returns the remote of a fetch or pull with these arguments, if
// they name refs and leave the evidence out.
func bypassedRemote(args []string) string {
	takesValue := []string{
		"--cleanup", "--deepen", "--depth", "--filter", "--jobs", "--negotiation-tip", "--recurse-submodules-default", "--refmap",
		"--server-option", "--shallow-exclude", "--shallow-since", "--strategy", "--strategy-option", "--submodule-prefix", "--upload-pack",
		"-X", "-j", "-o", "-s",
	}
	var operands []string
	fromStdin := false
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case slices.Contains(takesValue, arg):
			i++
		case arg == "--stdin":
			fromStdin = true
		case !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		}
	}
	// Moving a ref that git is about to move would fail the fetch.
	namesNotes := func(spec string) bool {
		source, _, _ := strings.Cut(strings.TrimPrefix(spec, "+"), ":")
		return "refs/"+source == notes.Ref || git.Refspec(spec).Takes(notes.Ref)
	}
	if len(operands) == 0 || len(operands) == 1 && !fromStdin || slices.ContainsFunc(operands[1:], namesNotes) {
		return ""
	}
	return operands[0]
}
