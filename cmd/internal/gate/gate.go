// Package gate does the work behind the commands that make and use evidence:
// pin one commit, make sure the files are that commit, run, make sure again,
// and record.
package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/history"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/display"
	"example.com/git-twoengines/verdict/hint"
)

// Request says which commit to gate, and for which branch.
type Request struct {
	Dir  string // empty means where the user called us
	Rev  string // empty means HEAD
	Into string // empty means the target
	Base string // where a review starts; on the target itself with no remote, also the landed tip
	// Isolated keeps the user's work tree out of it: runs get a private
	// checkout, and uncommitted changes are no obstacle.
	Isolated bool
	// IntoCurrent makes the checked-out branch the target, as for `merge <branch>`.
	IntoCurrent bool
	// AnyHead is for commands that read a range: HEAD may then be unborn.
	AnyHead bool
}

// Gate is one commit on its way to one branch. It is not safe for concurrent use.
type Gate struct {
	Repo     *git.Repo
	History  *history.History
	Target   Target
	Question verdict.Question

	notFor          string // a branch on whose history our records have no bearing
	landedElsewhere bool
	request         Request
	console         *console.Console
	ref             string // the ref whose reflog tells of earlier rounds, if any
	identity        func() (string, error)
	signing         func() signing
	canSign         func() error
}

// Open pins the commit. Call Close when done.
func Open(ctx context.Context, ui *console.Console, req Request) (*Gate, error) {
	g := &Gate{request: req, console: ui}
	var refs []git.Ref
	var group errgroup.Group
	group.Go(func() (err error) {
		refs, err = git.RefsIn(ctx, req.Dir, slices.Concat(notes.RefPatterns(), usualTargets())...)
		return err
	})
	repo, err := git.Open(ctx, req.Dir, git.Options{Scan: !req.Isolated && (req.Rev == "" || req.IntoCurrent)})
	if refsErr := group.Wait(); err != nil {
		return nil, err
	} else if refsErr != nil {
		repo.Close()
		return nil, hint.For(refsErr).
			Next("%s\nIf that is a branch, git reflog <ref> has its last good value", notes.RepairHint)
	}
	g.Repo, g.History = repo, history.New(ctx, repo, notes.At(repo, notes.Tips(refs)...))
	g.identity = sync.OnceValues(func() (string, error) { return repo.Identity(ctx) })
	g.signing, g.canSign = sync.OnceValue(g.readSigning), sync.OnceValue(func() error { return g.trySigning(ctx) })
	if err := g.pin(ctx, refs); err != nil {
		repo.Close()
		return nil, err
	}
	return g, nil
}

// Close ends the gate's git processes.
func (g *Gate) Close() { g.Repo.Close() }

func (g *Gate) pin(ctx context.Context, refs []git.Ref) (err error) {
	req, head := g.request, g.Repo.Head
	commit := head.Commit
	if req.Rev != "" {
		if commit, g.ref, err = g.resolve(req.Rev); err != nil {
			return err
		}
	} else if commit == "" && !req.AnyHead {
		return hint.Errorf("there is no commit yet").
			Next("Evidence belongs to a commit, so make one first")
	}
	if commit == head.Commit && g.ref == "" {
		if g.ref = "HEAD"; head.Branch != "" {
			g.ref = git.BranchRef(head.Branch)
		}
	}

	into := req.Into
	if req.IntoCurrent && into == "" {
		if into = head.Branch; into == "" {
			return hint.Errorf("no branch is checked out to merge into").
				Next("Switch to one, or name it with --into")
		}
	}
	if g.Target, err = findTarget(ctx, g.Repo, refs, into); err != nil {
		return err
	}
	g.Question = verdict.Question{Commit: commit, Target: g.Target.Branch, Tip: g.Target.Tip(), Local: g.Target.Local}
	if commit != head.Commit {
		g.Question.Rev = display.ShellWord(req.Rev)
	}
	if into != "" {
		g.besideUsualTarget(ctx, refs, into)
	}
	if g.Question.Unpublished = commit != "" && g.onUnpublishedTarget(); g.Question.Unpublished {
		g.standInForTip(ctx)
	}
	if g.Question.Tip == "" && g.Target.leftOut(g.Repo.Config) {
		g.Question.Unfetched = g.Target.Remote
	}
	return g.History.Err()
}

// besideUsualTarget keeps work for another target out of the usual one's
// history, if that has the commit already or the other does not even exist.
func (g *Gate) besideUsualTarget(ctx context.Context, refs []git.Ref, into string) {
	usual, err := findTarget(ctx, g.Repo, refs, "")
	if err != nil || usual != g.Target {
		g.Question.Flags = "--into " + display.ShellWord(into)
	}
	if commit := g.Question.Commit; err == nil && usual.Branch != g.Target.Branch && usual.Tip() != "" && commit != "" {
		if g.landedElsewhere = g.History.IsAncestor(commit, usual.Tip()); g.landedElsewhere || g.Target.Tip() == "" {
			g.notFor = usual.Branch
		}
	}
}

// onUnpublishedTarget reports whether the commit is the tip of a target that no
// remote has, so that nothing says where the landed history ends.
func (g *Gate) onUnpublishedTarget() bool {
	return g.Target.Tracking == "" && g.Target.Local == g.Question.Commit
}

func (g *Gate) standInForTip(ctx context.Context) {
	q := &g.Question
	switch {
	case g.request.Base != "":
		// A bad base is refused later, once earlier evidence is withdrawn.
		if base, err := g.resolveBase(ctx); err == nil {
			q.Tip, q.Local, q.Flags = base, base, strings.TrimSpace(q.Flags+" --base "+display.ShellWord(g.request.Base))
		}
	case g.Target.Remote != "" && !g.Repo.Shallow || len(g.History.Commit(q.Commit).Parents) == 0:
		q.Tip, q.Local = "", "" // a first push
	}
}

// resolve finds the commit that rev names, and the branch if it names one. A
// branch wins over a tag of its name, which anyone who can push may have made.
func (g *Gate) resolve(rev string) (commit, ref string, err error) {
	if git.ValidateBranch(rev) == nil && rev != "HEAD" && len(rev) != g.Repo.IDLength() {
		for _, ref := range []string{git.BranchRef(rev), "refs/remotes/" + rev} {
			if commit, err := g.Repo.ResolveCommit(ref); commit != "" || err != nil {
				return commit, ref, err
			}
		}
	}
	if commit, err = g.Repo.ResolveCommit(rev); commit == "" && err == nil {
		err = hint.Errorf("%q names no commit in this repository", rev).
			Next("Check the spelling, or fetch it first")
	}
	return commit, "", err
}

// resolveBase returns where the commit leaves the requested base; "" is the empty tree.
func (g *Gate) resolveBase(ctx context.Context) (string, error) {
	if g.request.Base == g.Repo.EmptyTree() {
		return "", nil
	}
	base, _, err := g.resolve(g.request.Base)
	if err != nil {
		return "", fmt.Errorf("--base: %w", err)
	}
	bases, err := g.Repo.MergeBases(ctx, base, g.Question.Commit)
	if err == nil && len(bases) == 0 {
		err = hint.Errorf("--base %s shares no history with the commit in this clone", g.request.Base).
			Next("Name an ancestor; in a shallow clone, run git fetch --unshallow")
	}
	if err != nil {
		return "", err
	}
	return bases[0], nil
}

// Case gathers the rules and evidence as last read.
func (g *Gate) Case() (*verdict.Case, error) {
	c := verdict.Open(g.History, g.Question)
	return c, g.History.Err()
}

// Reload reads the evidence again.
func (g *Gate) Reload(ctx context.Context) error {
	store, err := notes.Open(ctx, g.Repo)
	if err == nil {
		g.History.Use(store)
	}
	return err
}

// former lists where the commit's branch pointed before.
func (g *Gate) former(ctx context.Context) ([]string, error) {
	if g.ref == "" {
		return nil, nil
	}
	return g.Repo.PreviousTips(ctx, g.ref, func(id string) bool { return g.Question.Tip != "" && g.History.IsAncestor(id, g.Question.Tip) })
}

// setting returns what a flag or variable gave, else the personal setting twoengines.<key>.
func (g *Gate) setting(given, key string) string {
	return cmp.Or(given, g.Repo.Config.Get("twoengines."+key))
}
