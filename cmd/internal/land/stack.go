package land

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/checkout"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// layer is a branch as it stands in a stack.
type layer struct {
	entry  *entry
	commit string
}

// stack is branches on top of each other, lowest first.
type stack []layer

func (s stack) top() string { return s[len(s)-1].commit }

func (s stack) entries() (entries []*entry) {
	for _, l := range s {
		entries = append(entries, l.entry)
	}
	return entries
}

// stacker rebases in a private checkout, which it opens only if it must.
type stacker struct {
	repo     *git.Repo
	checkout *checkout.Checkout
	earlier  []rebased
}

// rebased remembers a rebase. Doing it again would give a new commit, whose evidence would be paid for again.
type rebased struct{ Onto, From, Committer, Commit string }

// committer sums up the settings that a remote may refuse a commit for. Once they change, a rebase is done again.
func (k *stacker) committer() string {
	var values []string
	for _, key := range []string{"user.name", "user.email", "user.signingkey", "commit.gpgsign", "gpg.format"} {
		values = append(values, k.repo.Config.Get(key))
	}
	return string(record.DigestOf(strings.Join(values, "\n")))
}

const keptRebases = 200

// buildStack puts the entries on base in order. One that conflicts with base, or
// adds nothing to it, ends here. One that has such trouble only on top of another
// waits, since the other may yet be left out.
func buildStack(ctx context.Context, repo *git.Repo, base string, entries []*entry) (stack, error) {
	memory := state.Path(repo.CommonDir, "rebased.json")
	k := &stacker{repo: repo}
	k.earlier, _ = state.Read[[]rebased](memory) // without it the rebase is done again
	defer k.release()

	var s stack
	onto := base
	for _, e := range entries {
		// A waiver of the policy or the review must not reach another branch.
		if len(s) > 0 && len(e.Waivers)+len(s[0].entry.Waivers) > 0 {
			break
		}
		commit, err := k.put(ctx, onto, e)
		conflict, conflicts := errors.AsType[*git.Conflict](err)
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case err == nil && commit != onto:
			s, onto = append(s, layer{e, commit}), commit
		case len(s) > 0:
		case conflicts:
			e.State, e.Conflicts = MustChange, conflict.Paths
		case err != nil:
			e.fail(err)
		default:
			e.State = Landed
		}
	}
	return s, state.Write(memory, k.earlier[max(0, len(k.earlier)-keptRebases):])
}

func (k *stacker) release() {
	if k.checkout != nil {
		k.checkout.Release()
	}
}

// put returns the entry's work on top of onto, as a commit of the user's repository.
func (k *stacker) put(ctx context.Context, onto string, e *entry) (string, error) {
	if onto == "" {
		return e.Commit, nil
	}
	if contains, err := k.repo.IsAncestor(ctx, onto, e.Commit); contains || err != nil {
		return e.Commit, err
	}
	for _, r := range slices.Backward(k.earlier) {
		if r.Onto != onto || r.From != e.Commit || r.Committer != k.committer() {
			continue
		}
		if commit, err := k.repo.ResolveCommit(r.Commit); commit != "" || err != nil { // gc may have taken it
			return commit, err
		}
	}
	if k.checkout == nil {
		var err error
		if k.checkout, err = checkout.Open(ctx, k.repo, onto); err != nil {
			return "", err
		}
	}
	commit, err := k.replay(ctx, onto, e)
	if err == nil && commit != onto {
		err = k.checkout.CopyToRepository(ctx, commit)
	}
	if err == nil {
		k.earlier = append(k.earlier, rebased{Onto: onto, From: e.Commit, Committer: k.committer(), Commit: commit})
	}
	return commit, err
}

// replay rebases the entry. A rebase drops what a merge commit changed by hand,
// and commits that the target once had and reverted. Where it would, the entry is merged instead.
func (k *stacker) replay(ctx context.Context, onto string, e *entry) (string, error) {
	commits, err := k.repo.Commits(ctx, git.Between(e.Commit, onto)...)
	if err != nil || len(commits) == 0 {
		return onto, err
	}
	sign, err := k.mustSign(commits)
	if err != nil {
		return "", err
	}
	hasMerges := slices.ContainsFunc(commits, func(c verdict.Commit) bool { return len(c.Parents) > 1 })
	merged, mergeErr := k.checkout.MergeTree(ctx, onto, e.Commit)
	if mergeErr != nil && hasMerges {
		return "", mergeErr
	}
	commit, err := k.checkout.Rebase(ctx, onto, e.Commit, sign)
	if err != nil && !hasMerges {
		return "", err
	}
	if err == nil {
		tree, err := k.checkout.TreeOf(ctx, commit)
		if err != nil || tree == merged || mergeErr != nil {
			return commit, err
		}
	}
	return k.checkout.CommitMerge(ctx, merged, onto, e.Commit, "Merge "+e.Name, sign)
}

// mustSign follows commit.gpgsign, and keeps signed commits signed if the user has a key.
func (k *stacker) mustSign(commits []verdict.Commit) (bool, error) {
	always, err := k.repo.Config.SignsCommits()
	if always || err != nil || k.repo.Config.Get("user.signingkey") == "" {
		return always, err
	}
	var ids []string
	for _, commit := range commits {
		ids = append(ids, commit.ID)
	}
	return k.repo.AnySigned(ids...)
}
