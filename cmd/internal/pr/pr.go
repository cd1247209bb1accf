// Package pr takes a commit that may merge through a GitHub pull request, by
// way of the gh CLI and the login that it already has.
package pr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// Options say what to do with the current branch.
type Options struct {
	Title  string // empty keeps the pull request's, or takes the first commit's subject
	Merge  bool
	Method string // merge, squash or rebase
}

// Result is how far the branch got.
type Result struct {
	Decision verdict.Decision `json:"decision"`
	Number   int              `json:"number,omitempty"`
	URL      string           `json:"url,omitempty"`
	Created  bool             `json:"created"`
	// MergeCommit is set once GitHub has merged, and Verified if its tree is the tested one.
	MergeCommit string `json:"merge_commit,omitempty"`
	Verified    bool   `json:"verified"`
}

// submission is one branch on its way.
type submission struct {
	*gate.Gate
	Result
	opts   Options
	branch string
	github github
}

// Submit pushes the branch and its evidence, opens or updates its pull request
// and, if asked, merges it. If the commit may not merge, the Result says so and
// nothing is sent. With an error, the Result is filled in as far as it got.
func Submit(ctx context.Context, ui *console.Console, g *gate.Gate, opts Options) (Result, error) {
	s := &submission{Gate: g, opts: opts, branch: g.Repo().Head.Branch}
	err := s.submit(ctx, ui)
	return s.Result, err
}

func (s *submission) submit(ctx context.Context, ui *console.Console) (err error) {
	if err := s.check(ctx); err != nil || !s.Decision.Mergeable {
		return err
	}
	if s.github, err = connect(ctx, s.Repo(), s.Target().Remote); err != nil {
		return err
	}
	peer, err := remote.Open(ctx, s.Repo(), s.Target().Remote)
	if err != nil {
		return err
	}
	// The remote may know of a newer tip, with other rules, or of a teammate's FAIL.
	if err := s.catchUp(ctx, peer); err != nil {
		return err
	}
	if err := s.check(ctx); err != nil || !s.Decision.Mergeable {
		return err
	}
	ui.Notef("pr: pushing %s and its evidence to %s", s.branch, peer)
	if err := s.push(ctx, peer); err != nil {
		return err
	}
	if err := s.publish(ctx); err != nil || !s.opts.Merge {
		return err
	}
	return s.merge(ctx)
}

func (s *submission) check(ctx context.Context) (err error) {
	switch {
	case s.branch == "" || s.branch == s.Target().Branch:
		return hint.Errorf("a pull request needs a branch other than %s", s.Target().Branch).
			Next("Run: git switch -c <name>")
	case s.Target().Remote == "":
		return hint.Errorf("this repository has no remote").
			Next("Add one with git remote add origin <url>, or land locally with git twoengines merge")
	}
	if s.Decision, err = s.Check(ctx); err != nil {
		return err
	}
	switch d := &s.Decision; {
	case d.Landed:
		return hint.Errorf("%s is already on %s", record.Short(d.Commit), d.Target).
			Next("Commit new work first")
	case s.opts.Merge && d.Mergeable && d.Base != d.Tip:
		d.Refuse(&verdict.Problem{
			Code: verdict.BadRange, What: d.Target + " has moved on, so the merged tree would not be the tested one",
			Next: advice.Textf("git rebase %s && git twoengines run", record.Short(d.Tip)),
		})
	}
	return nil
}

func (s *submission) catchUp(ctx context.Context, peer *remote.Remote) error {
	tip, err := s.fetchTarget(ctx)
	if err != nil {
		return err
	}
	s.Gate = s.WithLandedTip(tip)
	if _, err := peer.Sync(ctx, remote.Options{FetchOnly: true}); err != nil {
		return err
	}
	return s.Reload(ctx)
}

// fetchTarget returns where the target now is on the remote.
func (s *submission) fetchTarget(ctx context.Context) (string, error) {
	tracking := git.TrackingRef(s.Target().Remote, s.Target().Branch)
	if err := s.Repo().FetchBranch(ctx, s.Target().Remote, s.Target().Branch); err != nil {
		return "", fmt.Errorf("fetch %s from %s: %w", s.Target().Branch, s.Target().Remote, err)
	}
	refs, err := s.Repo().Refs(ctx, tracking)
	return git.FindRef(refs, tracking).ID, err
}

// push sends the branch first: evidence must not reveal a commit that is then turned down.
func (s *submission) push(ctx context.Context, peer *remote.Remote) error {
	pushed, err := s.Repo().ResolveCommit(git.TrackingRef(s.Target().Remote, s.branch))
	if err != nil {
		return err
	}
	rewritten := pushed != "" && !s.History().IsAncestor(pushed, s.Decision.Commit)
	if err := s.Repo().PushBranch(ctx, s.Target().Remote, s.branch, s.Decision.Commit, rewritten); err != nil {
		return hint.For(err).
			Next("If someone else pushed to %s: git pull --rebase %s %s && git twoengines run", s.branch, s.Target().Remote, s.branch)
	}
	_, err = peer.Sync(ctx, remote.Options{Receiving: map[string]string{git.BranchRef(s.branch): s.Decision.Commit}})
	return err
}

func (s *submission) publish(ctx context.Context) error {
	pull, err := s.github.find(ctx, s.branch, s.Target().Branch)
	if err != nil {
		return err
	}
	edit := pullEdit{Title: s.opts.Title}
	if s.Created = pull.Number == 0; s.Created {
		messages, err := s.Repo().Messages(ctx, git.Between(s.Decision.Commit, s.Decision.Tip)...)
		if err != nil {
			return err
		}
		subject, body, _ := strings.Cut(messages[len(messages)-1].Text, "\n")
		edit, pull.Body = pullEdit{Title: cmp.Or(edit.Title, subject, s.branch), Head: s.branch, Base: s.Target().Branch}, body
	}
	edit.Body = withEvidence(pull.Body, s.Decision)
	if pull, err = s.github.save(ctx, pull.Number, edit); err != nil {
		s.Created = false
		return err
	}
	s.Number, s.URL = pull.Number, pull.URL
	return s.github.setStatus(ctx, s.Decision.Commit, describe(s.Decision), pull.URL)
}

func (s *submission) merge(ctx context.Context) error {
	commit := s.Decision.Commit
	// gh can fail after GitHub has merged, and succeed by only queueing, so GitHub is asked either way.
	mergeErr := s.github.merge(ctx, s.Number, s.opts.Method, commit)
	pull, err := s.github.get(ctx, s.Number)
	switch {
	case err != nil:
		return errors.Join(fmt.Errorf("whether pull request #%d was merged is not known, and no tree was verified: %w", s.Number, err), mergeErr)
	case pull.Merged:
		s.MergeCommit = pull.MergeCommit
		return s.verify(ctx)
	case pull.Head.Commit != commit:
		return hint.Errorf("not merged: the head of pull request #%d is %s, and the checked commit is %s", s.Number, record.Short(pull.Head.Commit), record.Short(commit)).
			Next("Run: git pull --rebase %s %s && git twoengines run", s.Target().Remote, s.branch)
	case mergeErr != nil:
		return fmt.Errorf("not merged: %w", mergeErr)
	}
	return hint.Errorf("pull request #%d is waiting to be merged, so no tree was verified", s.Number).
		Next("Once it has merged, run git fetch and git twoengines audit")
}

// verify goes by the commit that git fetched, not by what the API says of it.
func (s *submission) verify(ctx context.Context) error {
	tip, err := s.fetchTarget(ctx)
	if err == nil && !s.History().IsAncestor(s.MergeCommit, tip) {
		err = cmp.Or(s.History().Err(), fmt.Errorf("%s does not contain %s", s.Target().Branch, record.Short(s.MergeCommit)))
	}
	if err != nil {
		return hint.Errorf("pull request #%d was merged, but its tree was NOT verified: %w", s.Number, err).
			Next("Run git fetch and git twoengines audit")
	}
	merged, tested := s.History().Commit(s.MergeCommit), s.History().Commit(s.Decision.Commit)
	if err := s.History().Err(); err != nil {
		return err
	}
	if s.Verified = merged.Tree == tested.Tree; !s.Verified {
		return hint.Errorf("THE MERGED TREE IS NOT THE TESTED TREE: %s now holds %s, which nobody tested", s.Target().Branch, record.Short(merged.ID)).
			Next("See the difference with git diff %s %s, and test it with git twoengines test %s", record.Short(tested.ID), record.Short(merged.ID), record.Short(merged.ID))
	}
	return nil
}
