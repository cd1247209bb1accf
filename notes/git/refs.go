package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"example.com/git-twoengines/runner/proc"
)

// Ref is a reference and the object it points to.
type Ref struct {
	Name   string
	ID     string
	Target string // for a symbolic ref, the ref it stands for
}

// Short is the name without refs/heads/ or the like.
func (r Ref) Short() string { return plumbing.ReferenceName(r.Name).Short() }

// Refs lists the references that match for-each-ref patterns. A broken
// reference is an error, never an absent one.
func (s site) Refs(ctx context.Context, patterns ...string) ([]Ref, error) {
	out, err := s.run(ctx, call{
		args: append([]string{"for-each-ref", "--format=%(refname) %(objectname) %(symref)", "--"}, patterns...),
		mode: proc.Brief, strict: true,
	})
	if err != nil {
		return nil, err
	}
	var refs []Ref
	for _, line := range split(out, "\n") {
		name, rest, _ := strings.Cut(line, " ")
		id, target, _ := strings.Cut(rest, " ")
		refs = append(refs, Ref{Name: name, ID: id, Target: target})
	}
	return refs, nil
}

// RefsIn is Refs without an open Repo, so that it can run beside Open.
func RefsIn(ctx context.Context, dir string, patterns ...string) ([]Ref, error) {
	return siteAt(dir).Refs(ctx, patterns...)
}

// FindRef returns the reference called name, or the zero Ref.
func FindRef(refs []Ref, name string) Ref {
	for _, ref := range refs {
		if ref.Name == name {
			return ref
		}
	}
	return Ref{}
}

// BranchRef is the full name of a local branch.
func BranchRef(branch string) string { return plumbing.NewBranchReferenceName(branch).String() }

// TrackingRef is the full name of a remote-tracking branch.
func TrackingRef(remote, branch string) string {
	return plumbing.NewRemoteReferenceName(remote, branch).String()
}

// ValidateBranch refuses a name that git would not take for a branch.
func ValidateBranch(branch string) error {
	if plumbing.NewBranchReferenceName(branch).Validate() != nil {
		return fmt.Errorf("%q is not a valid branch name", branch)
	}
	return nil
}

// durable makes git flush what it writes before it reports success.
var durable = [...]string{"core.fsync=objects,reference", "core.fsyncMethod=batch"}

// UpdateRef moves name to id only if it is still at old; an empty old means
// that it must not exist.
func (r *Repo) UpdateRef(ctx context.Context, name, id, old, reason string) error {
	_, err := r.run(ctx, call{args: []string{"update-ref", "-m", reason, name, id, old}, config: durable[:], mode: proc.Brief})
	return err
}

// FastForward moves a local branch from old to commit, along with the files of
// the work tree that has it checked out, if any.
func (r *Repo) FastForward(ctx context.Context, branch, commit, old string) error {
	ref := BranchRef(branch)
	out, err := r.ask(ctx, "for-each-ref", "--format=%(refname)%00%(worktreepath)%00", ref)
	if err != nil {
		return err
	}
	fields := strings.Split(out, "\x00")
	if fields[0] != ref || fields[1] == "" || r.Root == "" {
		return r.UpdateRef(ctx, ref, commit, old, "twoengines merge: Fast-forward")
	}
	checkout := r.site
	if branch != r.Head.Branch {
		checkout = elsewhere(fields[1])
	}
	if head, err := checkout.head(ctx); err != nil || head != (Head{Commit: old, Branch: branch}) {
		return fmt.Errorf("%s moved or was switched in %s during the check; run the merge again", branch, fields[1])
	}
	// An ignored file that the commit now tracks would be overwritten without a word.
	if _, err := checkout.run(ctx, call{
		args:   []string{"merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", commit},
		config: []string{"branch." + branch + ".mergeOptions="}, mode: proc.Foreground,
	}); err != nil {
		return err
	}
	if head, err := checkout.head(ctx); err != nil || head.Commit != commit {
		return fmt.Errorf("%s is not at the checked commit %s after the merge; see git reflog %[1]s", branch, commit)
	}
	return nil
}

// RefsContaining lists the branches, remote-tracking branches and tags that contain the commit.
func (r *Repo) RefsContaining(ctx context.Context, commit string) ([]string, error) {
	out, err := r.ask(ctx, "for-each-ref", "--format=%(refname)", "--contains", commit, "refs/heads", "refs/remotes", "refs/tags")
	return split(out, "\n"), err
}
