package remote

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/proc"
)

// Caller is the git command that has moved a remote-tracking branch.
type Caller struct {
	// Remote is set if it is a fetch or pull that names what it wants, so that
	// git passes over the refspec that brings the evidence.
	Remote string
	// Pushed means that it is a push, after which evidence may be due.
	Pushed bool

	process proc.Process // the one that runs the hook
	fetch   proc.Process // the fetch, or the pull that started it
}

// FindCaller looks among our parent processes. It starts no git.
func FindCaller(ctx context.Context) Caller {
	var c Caller
	for process := range proc.Ancestors(ctx) {
		command, args := gitCommand(process.Args)
		if c.process.ID == 0 && command != "" && command != "twoengines" {
			c.process = process
		}
		switch {
		case c.Remote != "":
			if command == "pull" {
				c.fetch = process // its merge calls the hook again
			}
			return c
		case command == "push":
			c.Pushed = !parsePush(args).NoVerify
			return c
		case command == "fetch" || command == "pull":
			c.Remote, c.fetch = bypassedRemote(args), process
			if c.Remote == "" || command == "pull" {
				return c
			}
		case !slices.Contains([]string{"", "twoengines", "merge", "rebase"}, command):
			return c
		}
	}
	return c
}

// FirstCall reports whether the hooks have yet to deal with the command, and notes that they now do.
func (c Caller) FirstCall(repo *git.Repo) bool {
	if holdsRun(repo, seenFile, c.process) {
		return false
	}
	saveRun(repo, seenFile, c.process)
	clearIdle(repo) // the remote may now have commits whose evidence was held back
	return true
}

// CompleteFetch brings the evidence that the fetch from c.Remote left behind, once for the whole command.
func (c Caller) CompleteFetch(ctx context.Context, repo *git.Repo) (Result, error) {
	if !FetchesEvidence(repo.Config, c.Remote) {
		return Result{}, nil // a plain fetch would bring none either
	}
	file := digest(c.Remote) + ".fetch"
	if holdsRun(repo, file, c.fetch) {
		return Result{}, nil
	}
	saveRun(repo, file, c.fetch)
	return Fetch(ctx, repo, c.Remote, hookTimeout)
}

// Fetch takes in the evidence of a remote, unless that takes too long.
func Fetch(ctx context.Context, repo *git.Repo, name string, timeout time.Duration) (Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errTooLong)
	defer cancel()
	r, err := Open(ctx, repo, name)
	if err != nil {
		return Result{}, err
	}
	return r.Sync(ctx, Options{FetchOnly: true})
}

var errTooLong = errors.New("the remote took too long")

// bypassedRemote returns the remote of a fetch or pull with these arguments, if
// they name refs and leave the evidence out.
func bypassedRemote(args []string) string {
	takesValue := []string{
		"--cleanup", "--deepen", "--depth", "--filter", "--jobs", "--negotiation-tip", "--recurse-submodules-default",
		"--refmap", "--server-option", "--shallow-exclude", "--shallow-since", "--strategy", "--strategy-option",
		"--submodule-prefix", "--upload-pack", "-X", "-j", "-o", "-s",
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
