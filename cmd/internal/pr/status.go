package pr

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/verdict/record"
)

// status is a success that this clone set, and may have to take back.
type status struct {
	Commit     string `json:"commit"`
	Branch     string `json:"branch"`
	Into       string `json:"into"`   // the target, with its remote
	Remote     string `json:"remote"` // where the branch and its evidence went
	Repository github `json:"repository"`
	URL        string `json:"url"`
}

func statusFile(repo *git.Repo) string { return state.Path(repo.CommonDir, "statuses.json") }

// setSuccess remembers the status first, so that none can stand unknown.
func setSuccess(ctx context.Context, repo *git.Repo, s status, description string) error {
	const most = 100
	err := state.Update(ctx, statusFile(repo), func(all *[]status) error {
		kept := slices.DeleteFunc(*all, func(old status) bool { return old.Branch == s.Branch && old.Into == s.Into })
		*all = append(kept[max(0, len(kept)-most+1):], s)
		return nil
	})
	if err != nil {
		return err
	}
	return s.Repository.setStatus(ctx, s.Commit, "success", description, s.URL)
}

// WithdrawStatuses turns to failure each status that this clone set on a commit that has
// failed since, once that evidence is shared. It only warns, and tries again the next time.
func WithdrawStatuses(ctx context.Context, ui *console.Console, repo *git.Repo) {
	if err := withdrawStatuses(ctx, ui, repo); err != nil && !errors.Is(err, fs.ErrNotExist) {
		ui.Notef("twoengines: a pull request may still show success for a commit that failed: %v", err)
		ui.Notef("  To try again: git twoengines sync")
	}
}

func withdrawStatuses(ctx context.Context, ui *console.Console, repo *git.Repo) error {
	all, err := state.Read[[]status](statusFile(repo))
	if err != nil || len(all) == 0 {
		return err
	}
	commits := make([]string, len(all))
	for i, s := range all {
		commits[i] = s.Commit
	}
	store, err := notes.Open(ctx, repo)
	if err != nil {
		return err
	}
	found, err := store.Read(commits...)
	adverse := func(r record.Record) bool { return r.Result == record.Fail || r.Finding != nil && r.Finding.Blocks }
	for _, s := range all {
		if slices.ContainsFunc(found[s.Commit].Records, adverse) {
			err = errors.Join(err, s.withdrawIfFailed(ctx, ui, repo))
		}
	}
	return err
}

func (s status) withdrawIfFailed(ctx context.Context, ui *console.Console, repo *git.Repo) error {
	commit, err := repo.ResolveCommit(s.Commit)
	if err != nil {
		return err
	}
	if commit == "" {
		return s.forget(ctx, repo)
	}
	g, err := gate.Open(ctx, ui, gate.Request{Rev: s.Commit, Into: s.Into, Isolated: true})
	if err != nil {
		return err
	}
	defer g.Close()
	d, err := g.Check(ctx)
	switch {
	case err != nil:
		return err
	case d.Landed:
		return s.forget(ctx, repo)
	case !d.NeedsChange():
		return nil
	}
	peer, err := remote.Open(ctx, repo, s.Remote)
	if err != nil {
		return err
	}
	if unshared, err := peer.Unshared(ctx, s.Commit); err != nil || unshared > 0 {
		return err
	}
	if err := s.Repository.setStatus(ctx, s.Commit, "failure", "A later test or review failed", s.URL); err != nil {
		return err
	}
	ui.Notef("twoengines: %s has failed since, so its status on %s is now failure", record.Short(s.Commit), s.URL)
	return s.forget(ctx, repo)
}

func (s status) forget(ctx context.Context, repo *git.Repo) error {
	return state.Update(ctx, statusFile(repo), func(all *[]status) error {
		*all = slices.DeleteFunc(*all, func(other status) bool { return other == s })
		return nil
	})
}
