// Package pr takes a commit that may merge through a GitHub pull request, by
// way of the gh CLI and the login that it already has.
package pr

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/display"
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

	SquashCounts bool `json:"-"` // the policy lets audit cover a squash or rebase
}

// submission is one branch on its way.
type submission struct {
	Result
	gate   *gate.Gate
	opts   Options
	branch string

	base, head github // they differ for a fork
	headRemote string
}

// Submit pushes the branch and its evidence, opens or updates its pull request
// and, if asked, merges it. If the commit may not merge, the Result says so and
// nothing is sent. With an error, the Result is filled in as far as it got.
func Submit(ctx context.Context, g *gate.Gate, opts Options) (Result, error) {
	s := &submission{gate: g, opts: opts, branch: g.Repo().Head.Branch}
	err := s.submit(ctx)
	return s.Result, err
}

func (s *submission) submit(ctx context.Context) error {
	if err := s.check(ctx); err != nil || !s.Decision.Mergeable {
		return err
	}
	if err := s.connect(ctx); err != nil {
		return err
	}
	// The remote may know of a newer tip, with other rules, or of a teammate's FAIL.
	if err := s.catchUp(ctx); err != nil {
		return err
	}
	if err := s.check(ctx); err != nil || !s.Decision.Mergeable {
		return err
	}
	if err := s.push(ctx); err != nil {
		return err
	}
	if err := s.publish(ctx); err != nil {
		return err
	}
	if err := s.vouch(ctx); err != nil || !s.opts.Merge {
		return err
	}
	return s.merge(ctx)
}

func (s *submission) check(ctx context.Context) (err error) {
	target := s.gate.Target()
	switch {
	case s.branch == "" || s.branch == target.Branch:
		return hint.Errorf("a pull request needs a branch other than %s", target.Branch).
			Next("Run: git switch -c <name>")
	case target.Remote == "":
		return hint.Errorf("this repository has no remote").
			Next("Add one with git remote add origin <url>, or land locally with git twoengines merge")
	}
	if s.Decision, err = s.gate.Check(ctx); err != nil {
		return err
	}
	d := &s.Decision
	switch {
	case d.Landed:
		return hint.Errorf("%s is already on %s", record.Short(d.Commit), d.Target).Next("Commit new work first")
	case s.opts.Merge && d.Mergeable && d.Base != d.Tip:
		d.Behind = nil
		d.Refuse(&verdict.Problem{
			Code: verdict.BadRange, What: d.Target + " has moved on, so the merged tree would not be the tested one",
			Next: advice.Textf("git rebase %s && %s", record.Short(d.Tip), s.gate.Question().Command("run")),
		})
	}
	return nil
}

// connect finds the repositories of the target and of the branch.
func (s *submission) connect(ctx context.Context) (err error) {
	repo, targetRemote := s.gate.Repo(), s.gate.Target().Remote
	name := os.Getenv("GH_REPO")
	if name == "" {
		if name, err = nameForGH(ctx, repo, targetRemote); err != nil {
			return err
		}
	}
	if s.base, err = connect(ctx, name); err != nil {
		return err
	}
	if s.opts.Merge && s.base.readOnly {
		return hint.Errorf("you may not merge into %s/%s", s.base.Owner, s.base.Name).Next("Leave out --merge")
	}
	s.head = s.base
	if s.headRemote, err = headRemote(repo.Config, s.branch, targetRemote, s.base); err != nil || s.headRemote == targetRemote {
		return err
	}
	if name, err = nameForGH(ctx, repo, s.headRemote); err != nil {
		return err
	}
	s.head, err = connect(ctx, name)
	return err
}

func (s *submission) sync(ctx context.Context, name string, opts remote.Options) error {
	peer, err := remote.Open(ctx, s.gate.Repo(), name)
	if err == nil {
		_, err = peer.Sync(ctx, opts)
	}
	return err
}

func (s *submission) catchUp(ctx context.Context) error {
	tip, err := s.fetchTarget(ctx)
	if err != nil {
		return err
	}
	s.gate = s.gate.WithLandedTip(tip)
	if err := s.sync(ctx, s.gate.Target().Remote, remote.Options{FetchOnly: true}); err != nil {
		return err
	}
	return s.gate.Reload(ctx)
}

// fetchTarget returns where the target now is on the remote.
func (s *submission) fetchTarget(ctx context.Context) (string, error) {
	repo, target := s.gate.Repo(), s.gate.Target()
	if err := repo.FetchBranch(ctx, target.Remote, target.Branch); err != nil {
		return "", fmt.Errorf("fetch %s from %s: %w", target.Branch, target.Remote, err)
	}
	tracking := git.TrackingRef(target.Remote, target.Branch)
	refs, err := repo.Refs(ctx, tracking)
	return git.FindRef(refs, tracking).ID, err
}

// push sends the branch first: evidence must not reveal a commit that is then turned down.
func (s *submission) push(ctx context.Context) error {
	repo, commit := s.gate.Repo(), s.Decision.Commit
	s.gate.Console().Notef("pr: pushing %s and its evidence to %s", s.branch, remote.Shown(s.headRemote))
	pushed, err := repo.ResolveCommit(git.TrackingRef(s.headRemote, s.branch))
	if err != nil {
		return err
	}
	rewritten := pushed != "" && !s.gate.History().IsAncestor(pushed, commit)
	if err := repo.PushBranch(ctx, s.headRemote, s.branch, commit, rewritten); err != nil {
		return hint.For(err).Next("If someone else pushed to %s: %s", s.branch, s.catchUpCommand())
	}
	return s.sync(ctx, s.headRemote, remote.Options{})
}

func (s *submission) catchUpCommand() string {
	return fmt.Sprintf("git pull --rebase %s %s && %s",
		display.ShellWord(s.headRemote), display.ShellWord(s.branch), s.gate.Question().Command("run"))
}

func (s *submission) publish(ctx context.Context) error {
	head, target := s.head.Owner+":"+s.branch, s.gate.Target().Branch
	pull, err := s.base.find(ctx, head, target)
	if err != nil {
		return err
	}
	edit := pullEdit{Title: s.opts.Title}
	isNew := pull.Number == 0
	if isNew {
		messages, err := s.gate.Repo().Messages(ctx, git.Between(s.Decision.Commit, s.Decision.Tip)...)
		if err != nil {
			return err
		}
		var subject string
		subject, pull.Body, _ = strings.Cut(messages[len(messages)-1].Text, "\n")
		edit = pullEdit{Title: cmp.Or(edit.Title, subject, s.branch), Head: head, Base: target}
		if s.head != s.base && s.head.Owner == s.base.Owner {
			edit.HeadRepo = s.head.Name
		}
	}
	shared, err := s.sharedDecision(ctx)
	if err != nil {
		return err
	}
	edit.Body = withEvidence(pull.Body, shared)
	if pull, err = s.base.save(ctx, pull.Number, edit); err != nil {
		return err
	}
	s.Number, s.URL, s.Created = pull.Number, pull.URL, isNew
	return nil
}

// sharedDecision goes by the evidence on the remote. This clone's has words that must stay here.
func (s *submission) sharedDecision(ctx context.Context) (verdict.Decision, error) {
	peer, err := remote.Open(ctx, s.gate.Repo(), s.headRemote)
	if err != nil {
		return verdict.Decision{}, err
	}
	store, err := peer.Shared(ctx)
	if err != nil {
		return verdict.Decision{}, err
	}
	g := s.gate.Copy()
	g.History().Use(store)
	return verdict.Decide(g.History(), g.Question())
}

// vouch gives the target's repository the evidence and the status, if the user may write to it.
func (s *submission) vouch(ctx context.Context) error {
	target := s.gate.Target()
	if s.base.readOnly {
		s.gate.Console().Notef("pr: the evidence stays in your fork; the project decides whether it counts")
		return nil
	}
	if s.headRemote != target.Remote {
		// The pull request has put the commit there, though GitHub may not list its ref yet.
		arrived := map[string]string{fmt.Sprintf("refs/pull/%d/head", s.Number): s.Decision.Commit}
		if err := s.sync(ctx, target.Remote, remote.Options{Receiving: arrived}); err != nil {
			return err
		}
	}
	return setSuccess(ctx, s.gate.Repo(), status{
		Commit: s.Decision.Commit, Branch: s.branch, Into: target.Remote + "/" + target.Branch,
		Remote: s.headRemote, Repository: s.base, URL: s.URL,
	}, describe(s.Decision))
}
