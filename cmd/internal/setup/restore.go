package setup

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/verdict/display"
)

// Restore puts back the hooks that init installed and something else has
// removed, and updates those of an earlier version. It edits no tracked file and
// moves no other program's hook. It says what it did, and never stops its caller.
func Restore(ctx context.Context, ui *console.Console, repo *git.Repo) {
	if !wantsHooks(repo.Config) || repo.Root == "" {
		return
	}
	p, err := planRestore(ctx, repo)
	if err == nil && len(p.Changes) > 0 {
		p, err = restoreUnderLock(ctx, repo)
	}
	const next = "For the fix, run git twoengines doctor"
	if err != nil {
		ui.Notef("warning: the git hooks could not be put back: %s. %s", display.Line(err.Error()), next)
		return
	}
	for _, change := range p.Changes {
		ui.Notef("twoengines: to keep its git hooks working: %s", display.Line(change.What))
	}
	// There is no outcome where the user has switched hooks off.
	result, planned := p.outcomes[prePushName]
	if planned && result == absent {
		ui.Notef("warning: no pre-push hook calls git twoengines, so git push is not guarded and shares nothing. %s", next)
	}
}

func planRestore(ctx context.Context, repo *git.Repo) (*Plan, error) {
	done, _ := state.Read[manifest](manifestPath(repo))
	if len(done.Settings) == 0 { // init has not run here, or uninit has
		return &Plan{}, nil
	}
	return Init(ctx, repo, Options{Hooks: sharingHooks(), unasked: true})
}

// restoreUnderLock looks again, since another process may have done the work meanwhile.
func restoreUnderLock(ctx context.Context, stale *git.Repo) (*Plan, error) {
	unlock, err := state.LockFile(ctx, state.Path(stale.CommonDir, "locks", "hooks"))
	if err != nil {
		return nil, err
	}
	defer unlock()
	repo, err := git.Open(ctx, stale.Root, git.Options{})
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	p, err := planRestore(ctx, repo)
	if err != nil {
		return nil, err
	}
	return p, p.Apply(ctx)
}

// RestoreFromHook is Restore for the hook file caller, which asks for it
// whenever the pre-push beside it is newer than itself.
func RestoreFromHook(ctx context.Context, ui *console.Console, repo *git.Repo, caller string) {
	seen, err := os.Stat(filepath.Join(filepath.Dir(caller), prePushName))
	if err != nil || !wantsHooks(repo.Config) { // another clone that shares the folder may yet need to look
		return
	}
	Restore(ctx, ui, repo)
	_ = os.Chtimes(caller, time.Time{}, seen.ModTime()) // if this fails, we are only asked again
}

// wantsHooks takes a value that is no boolean for false. The hooks and doctor report it.
func wantsHooks(config git.Config) bool {
	share, _ := config.Bool(ShareKey, false)
	guard, _ := config.Bool(GuardKey, false)
	return share || guard
}
