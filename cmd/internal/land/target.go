package land

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
)

// findBase fetches the target and settles what the stack stands on.
func (b *batch) findBase(ctx context.Context) error {
	if b.Remote != "" {
		if err := b.fetchTarget(ctx); err != nil {
			return err
		}
	}
	target, err := b.readTarget(ctx)
	b.tip, b.base = target.Tip(), target.Tip()
	if err != nil || b.Remote != "" || target.Local == "" || target.Tracking == "" {
		return err
	}
	repo := b.gate.Repo()
	if behind, err := repo.IsAncestor(ctx, target.Local, target.Tracking); behind || err != nil {
		return err
	}
	b.base = target.Local
	if ahead, err := repo.IsAncestor(ctx, target.Tracking, target.Local); ahead || err != nil {
		return err
	}
	return gate.Diverged(b.gate)
}

func (b *batch) readTarget(ctx context.Context) (gate.Target, error) {
	return gate.NamedTarget(ctx, b.gate.Repo(), b.Into)
}

func (b *batch) fetchTarget(ctx context.Context) error {
	repo := b.gate.Repo()
	err := repo.FetchBranch(ctx, b.Remote, b.Target)
	if err == nil {
		return nil
	}
	refs, listErr := repo.RemoteRefs(ctx, b.Remote)
	switch {
	case listErr != nil:
		return hint.Errorf("cannot fetch %s from %s: %w", b.Target, b.Remote, err).
			Next("Try again, or move only the local %s: git twoengines land --no-push", b.Target)
	case refs[git.BranchRef(b.Target)] == "":
		return nil // a first push
	}
	return repo.FetchBranch(ctx, b.Remote, b.Target) // another fetch may have held the ref
}

// publish moves the target to the top of the stack, if the decision still allows that.
func (b *batch) publish(ctx context.Context, s stack) error {
	g, err := b.open(ctx, b.gate, s.top())
	if err != nil {
		return err
	}
	defer g.Close()
	if err := gate.AskRemotes(ctx, g); err != nil {
		return err
	}
	d, err := g.Check(ctx)
	switch {
	case err != nil:
		return err
	case g.Target().Tip() != b.tip:
		return errTargetMoved
	case !d.Mergeable:
		return b.leaveOutFault(ctx, s, outcome{Result: pipeline.Result{Decision: d}})
	case b.Remote == "":
		err = b.merge(ctx, g, d)
	default:
		err = b.push(ctx, s.top())
	}
	if err != nil {
		return err
	}
	for _, l := range s {
		l.entry.State, l.entry.LandedAs = Landed, l.commit
		l.entry.Notices = append(l.entry.Notices, d.Notices...)
	}
	if b.Remote != "" {
		b.moveLocalTarget(context.WithoutCancel(ctx), s)
	}
	return b.save()
}

func (b *batch) merge(ctx context.Context, g *gate.Gate, d verdict.Decision) error {
	merge, err := g.FastForward(ctx, d)
	if merge.Merged {
		return nil
	}
	if now, _ := b.readTarget(ctx); err == nil || now != g.Target() {
		return errTargetMoved
	}
	return err
}

// push goes by where the remote's target is afterwards, not by git's words.
func (b *batch) push(ctx context.Context, commit string) error {
	repo := b.gate.Repo()
	pushErr := b.pushWithEvidence(ctx, commit)
	if pushErr == nil {
		return nil
	}
	if err := b.fetchTarget(ctx); err != nil {
		return errors.Join(pushErr, err)
	}
	now, err := b.readTarget(ctx)
	if err != nil {
		return err
	}
	if now.Tracking != "" {
		if arrived, err := repo.IsAncestor(ctx, commit, now.Tracking); arrived || err != nil {
			return err
		}
	}
	if now.Tip() != b.tip {
		return errTargetMoved
	}
	return hint.Errorf("%s did not take the push to %s: %w", b.Remote, b.Target, pushErr).
		Next("If %s is protected, open a pull request instead: git twoengines pr", b.Target)
}

// moveLocalTarget follows a push. The work has landed either way, so a failure is only a notice.
func (b *batch) moveLocalTarget(ctx context.Context, s stack) {
	err := b.followPush(ctx, s)
	if err == nil {
		return
	}
	notice := fmt.Sprintf("the local %s stays where it is: %s", b.Target, strings.Join(append([]string{err.Error()}, hint.Steps(err)...), "; "))
	for _, l := range s {
		l.entry.Notices = append(l.entry.Notices, notice)
	}
}

func (b *batch) followPush(ctx context.Context, s stack) error {
	repo := b.gate.Repo()
	target, err := b.readTarget(ctx)
	if err != nil || target.Local == "" || target.Local == s.top() {
		return err
	}
	behind, err := repo.IsAncestor(ctx, target.Local, s.top())
	switch {
	case err != nil:
		return err
	case behind:
		return repo.FastForward(ctx, b.Target, s.top(), target.Local)
	case slices.ContainsFunc(s, func(l layer) bool { return l.entry.Commit == target.Local }):
		return repo.MoveBranch(ctx, b.Target, s.top(), target.Local, reflogReason)
	}
	return gate.Diverged(b.gate)
}

func (b *batch) pushWithEvidence(ctx context.Context, commit string) error {
	peer, err := remote.Open(ctx, b.gate.Repo(), b.Remote)
	if err != nil {
		return err
	}
	pushed, err := peer.Publish(ctx, b.Target, commit, false)
	if pushed && err != nil {
		b.gate.Console().Notef("warning: %s", hint.Text(err))
		return nil
	}
	return err
}
