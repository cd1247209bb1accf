package gate

import (
	"context"
	"fmt"
	"strings"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// pin settles the commit and target of a gate that is being opened.
func pin(ctx context.Context, g *Gate, refs []git.Ref) (err error) {
	req, head := g.request, g.repo.Head
	commit := head.Commit
	if req.Rev != "" {
		if commit, g.ref, err = Resolve(g.repo, req.Rev); err != nil {
			return err
		}
	} else if commit == "" && !req.AnyHead {
		return hint.Errorf("there is no commit yet").
			Next("Evidence belongs to a commit, so make one first")
	}
	if commit == head.Commit && g.ref == "" {
		g.ref = "HEAD"
		if head.Branch != "" {
			g.ref = git.BranchRef(head.Branch)
		}
	}

	into := req.Into
	if req.IntoCurrent && into == "" {
		into = head.Branch
		if into == "" {
			return hint.Errorf("no branch is checked out to merge into").
				Next("Switch to one, or name it with --into")
		}
	}
	if into == "" {
		into = patternTarget(g.repo.Config, strings.TrimPrefix(g.ref, git.BranchRef("")))
	}
	if g.target, err = findTarget(ctx, g.repo, refs, into); err != nil {
		return err
	}
	g.question = verdict.Question{Commit: commit, Tip: g.target.Tip(), Local: g.target.Local}
	g.question.Target, g.question.Remote = g.target.Branch, g.target.Remote
	g.question.TargetRef, g.question.Inherited = g.target.Name(), formerName(g.target, refs)
	if commit != head.Commit {
		g.question.Rev = strings.Replace(req.Rev, commit, record.Short(commit), 1)
	}
	if into != "" {
		besideUsualTarget(ctx, g, refs, into)
	}
	g.question.Unpublished = commit != "" && g.target.Tracking == "" && g.target.Local == commit
	if g.question.Unpublished {
		g.question = withAssumedTip(ctx, g)
	}
	g.question.Unfetched = g.question.Tip == "" && g.target.leftOut(g.repo.Config)
	g.isolate = !req.Isolated && verdict.Open(g.history, g.question).Policy.Isolates()
	return g.history.Err()
}

// besideUsualTarget keeps work for another target out of the usual one's
// history, if that has the commit already or the other does not even exist.
func besideUsualTarget(ctx context.Context, g *Gate, refs []git.Ref, into string) {
	usual, err := findTarget(ctx, g.repo, refs, "")
	if err != nil || usual != g.target {
		g.question.Into = into
	}
	if err != nil || usual.Branch == g.target.Branch || usual.Tip() == "" {
		return
	}
	g.usualTip, g.question.Inherited = usual.Tip(), verdict.Branch{Name: usual.Branch, Tip: usual.Tip()}
	g.landedElsewhere = g.Commit() != "" && g.history.IsAncestor(g.Commit(), usual.Tip())
	if g.landedElsewhere || g.target.Tip() == "" {
		g.notFor = usual.Branch
	}
}

// formerName takes a master that is gone for the target under its earlier name.
func formerName(target Target, refs []git.Ref) verdict.Branch {
	const name = "master"
	if git.FindRef(refs, git.BranchRef(name)).ID != "" || git.FindRef(refs, git.TrackingRef(target.Remote, name)).ID != "" {
		return verdict.Branch{}
	}
	return verdict.Branch{Name: name, Tip: target.Tip()}
}

// withAssumedTip says where the landed history ends on a target that no remote has.
func withAssumedTip(ctx context.Context, g *Gate) verdict.Question {
	q := g.question
	switch {
	case g.request.Base != "":
		// A bad base is refused later, once earlier evidence is withdrawn.
		if base, err := ResolveBase(ctx, g); err == nil {
			q.Tip, q.Local, q.Base = base, base, g.request.Base
		}
	case g.target.Remote != "" && !g.repo.Shallow || len(g.history.Commit(q.Commit).Parents) == 0:
		q.Tip, q.Local = "", "" // a first push
	}
	return q
}

// Resolve finds the commit that rev names, and the branch if it names one. A
// branch wins over a tag of its name, which anyone who can push may have made.
func Resolve(repo *git.Repo, rev string) (commit, ref string, err error) {
	if git.ValidateBranch(rev) == nil && rev != "HEAD" && len(rev) != repo.IDLength() {
		for _, ref := range []string{git.BranchRef(rev), "refs/remotes/" + rev} {
			if commit, err := repo.ResolveCommit(ref); commit != "" || err != nil {
				return commit, ref, err
			}
		}
	}
	if commit, err = repo.ResolveCommit(rev); commit == "" && err == nil {
		err = hint.Errorf("%q names no commit in this repository", rev).
			Next("Check the spelling, or fetch it first")
	}
	return commit, "", err
}

// ResolveBase returns where the commit leaves the requested base; "" is the empty tree.
func ResolveBase(ctx context.Context, g *Gate) (string, error) {
	if g.request.Base == g.repo.EmptyTree() {
		return "", nil
	}
	base, _, err := Resolve(g.repo, g.request.Base)
	if err != nil {
		return "", fmt.Errorf("--base: %w", err)
	}
	bases, err := g.repo.MergeBases(ctx, base, g.question.Commit)
	if err == nil && len(bases) == 0 {
		err = hint.Errorf("--base %s shares no history with the commit in this clone", g.request.Base).
			Next("Name an ancestor; in a shallow clone, run git fetch --unshallow")
	}
	if err != nil {
		return "", err
	}
	return bases[0], nil
}
