package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
)

// RefuseNotesPush returns an error if a push to the remote would send or replace a ref that holds evidence.
func RefuseNotesPush(name string, updates []git.Update) error {
	isOurs := func(ref string) bool { return ref == notes.Ref || ref == notes.SummaryRef || notes.IsTrackingRef(ref) }
	at := slices.IndexFunc(updates, func(u git.Update) bool { return isOurs(u.Ref) || isOurs(u.Source) })
	if at < 0 {
		return nil
	}
	ref := updates[at].Ref
	if !isOurs(ref) {
		ref = updates[at].Source
	}
	target := display.ShellWord(Shown(name))
	return hint.Errorf("nothing was pushed: pushing %s would publish private reviews, "+
		"or erase evidence that only the remote has", ref).
		Next("Leave out --mirror and that ref. Evidence goes with its commits: git push %s --all && git push %[1]s --tags\n"+
			"To send evidence alone: git twoengines sync %[1]s", target)
}

// Ahead is what went ahead of a push.
type Ahead struct {
	Result
	// Push is set if more is due once that process has pushed.
	Push proc.Process
}

// SendAhead sends the evidence for the push whose pre-push hook we run in, unless
// that is a dry run. name and url are the hook's arguments.
func SendAhead(ctx context.Context, repo *git.Repo, name, url string, updates []git.Update) (Ahead, error) {
	process, command, err := runningPush(ctx)
	if err != nil || command.DryRun {
		return Ahead{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, hookTimeout, errTooLong)
	defer cancel()
	receiving, err := command.receiving(ctx, repo, updates)
	if err != nil {
		return Ahead{}, err
	}
	target, err := openTarget(ctx, repo, name, url)
	if err != nil {
		return Ahead{}, err
	}
	var ahead Ahead
	err = target.sendIfDue(ctx, receiving, &ahead.Result)
	if ahead.waiting {
		ahead.Push = process
		saveRun(repo, seenFile, proc.Process{}) // a push to several URLs calls this hook for each
	} else {
		saveRun(repo, seenFile, process)
	}
	return ahead, err
}

// runningPush finds the `git push` among our parent processes.
func runningPush(ctx context.Context) (proc.Process, pushCommand, error) {
	for process := range proc.Ancestors(ctx) {
		if command, args := gitCommand(process.Args); command == "push" {
			return process, parsePush(args), nil
		}
	}
	return proc.Process{}, pushCommand{}, errors.New("cannot see how git push was called, so this may be a dry run")
}

// openTarget returns the peer that a push goes to, as git names it to a pre-push hook.
func openTarget(ctx context.Context, repo *git.Repo, name, url string) (peer, error) {
	r, err := Open(ctx, repo, name)
	if err != nil {
		return peer{}, err
	}
	if len(r.targets) == 1 {
		return r.targets[0], nil
	}
	at := slices.IndexFunc(r.targets, func(p peer) bool { return p.url == url })
	if at < 0 {
		return peer{}, fmt.Errorf("the push goes to none of the URLs of %s", r)
	}
	return r.targets[at], nil
}

// TrackedRemote returns the remote that has one of the refs as a remote-tracking branch, or "".
func TrackedRemote(config git.Config, updates []git.Update) string {
	for _, name := range config.Remotes() {
		for _, spec := range config.FetchRefspecs(name) {
			if slices.ContainsFunc(updates, func(u git.Update) bool {
				_, ok := spec.Source(u.Ref)
				return ok && strings.HasPrefix(u.Ref, "refs/remotes/")
			}) {
				return name
			}
		}
	}
	return ""
}

// SendAfter sends what waited for a push to arrive. Git has no hook for that
// moment, but it is when git moves the remote-tracking branches.
func SendAfter(ctx context.Context, repo *git.Repo, name string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, hookTimeout, errTooLong)
	defer cancel()
	r, err := Open(ctx, repo, name)
	if err != nil {
		return err
	}
	var errs []error
	for _, target := range r.targets {
		errs = append(errs, target.sendIfDue(ctx, nil, &Result{}))
	}
	return errors.Join(errs...)
}

// SendOnceEnded waits for a push to end, and does the job of SendAfter if no hook
// did: a push to a URL, or of a tag, moves no remote-tracking branch.
func SendOnceEnded(ctx context.Context, push proc.Process, name, url string) error {
	if err := waitForEnd(ctx, push); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, hookTimeout, errTooLong)
	defer cancel()
	repo, err := git.Open(ctx, "", git.Options{})
	if err != nil {
		return err
	}
	defer repo.Close()
	if holdsRun(repo, seenFile, push) {
		return nil
	}
	target, err := openTarget(ctx, repo, name, url)
	if err != nil {
		return err
	}
	return target.exchange(ctx, Options{}, &Result{})
}

func waitForEnd(ctx context.Context, process proc.Process) error {
	const shortestPause, longestPause, timeout = 5 * time.Millisecond, 2 * time.Second, 6 * time.Hour
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errors.New("the push has not ended"))
	defer cancel()
	for began := time.Now(); ; {
		// A process that has ended and that nobody has waited for yet has no command line.
		now, err := proc.Describe(ctx, process.ID)
		command, _ := gitCommand(now.Args)
		if err != nil || now.Started != process.Started || command != "push" {
			return context.Cause(ctx)
		}
		select {
		case <-ctx.Done():
		case <-time.After(min(shortestPause+time.Since(began)/20, longestPause)):
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
}

// Publish pushes exactly commit to a branch of the remote, with its evidence
// and with the user's hooks. It needs no init. With replace it may drop commits,
// but only those that the local branch once held. If pushed is true, an error
// means only that the words of the evidence are not there yet.
func (r *Remote) Publish(ctx context.Context, branch, commit string, replace bool) (pushed bool, _ error) {
	refs := map[string]string{git.BranchRef(branch): commit}
	if _, err := r.Sync(ctx, Options{Receiving: refs}); err != nil {
		return false, err
	}
	if err := r.source.repo.PushBranch(ctx, r.source.address, branch, commit, replace); err != nil {
		return false, err
	}
	var errs []error
	for _, target := range r.targets {
		errs = append(errs, target.exchange(ctx, Options{received: refs}, &Result{}))
	}
	if err := errors.Join(errs...); err != nil {
		return true, hint.Errorf("the commit was pushed, but not all of its evidence: %w", err).
			Next("Nothing is lost. To send it: git twoengines sync %s", display.ShellWord(r.String()))
	}
	return true, nil
}
