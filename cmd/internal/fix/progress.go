package fix

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/cmd/internal/pipeline"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
)

// progress is what the next call needs to go on from where this one stopped.
// It is filed under the user's commit.
type progress struct {
	Head      string         // the last commit that was kept
	Failures  []pipeline.Job // on Head
	Attempt   *attempt       // paid for, and not judged yet
	Discarded string         // why the last attempt was thrown away
	Retest    bool           // the builder found nothing to change, so Failures may have had a cause outside the code

	// The builder's conversation, which goes on only with that engine in that folder.
	Fixer, Dir string
	Session    engine.Session

	path string
}

// attempt is what a builder's turn gave.
type attempt struct {
	Commit  string // Head, if it changed no file
	Replies []reply
}

func progressPath(g *gate.Gate, commit string) string {
	return state.Path(g.Repo().CommonDir, "fixes", commit+".json")
}

// keptRef keeps the builder's commits until the user's branch has them.
func keptRef(start string) string { return "refs/twoengines/fix/" + record.Short(start) }

// Kept returns the ref with the commits that a loop has made on top of the gate's commit, or "".
func Kept(g *gate.Gate) (string, error) {
	p, _ := state.Read[progress](progressPath(g, g.Commit())) // most commits have none
	if p.Head == "" || p.Head == g.Commit() {
		return "", nil
	}
	ref := keptRef(g.Commit())
	if commit, err := g.Repo().ResolveCommit(ref); commit != p.Head {
		return "", err
	}
	return ref, nil
}

func loadProgress(g *gate.Gate) (*progress, error) {
	path := progressPath(g, g.Commit())
	removeOld(filepath.Dir(path))
	p, _ := state.Read[progress](path) // without it the work is only done again
	last := p.Head
	if p.Attempt != nil {
		last = p.Attempt.Commit
	}
	if last != "" && last != g.Commit() {
		// Deleting the ref is how the user starts afresh.
		kept, err := g.Repo().ResolveCommit(keptRef(g.Commit()))
		if err != nil {
			return nil, err
		}
		if kept == "" {
			p = progress{}
		}
	}
	p.Head, p.path = cmp.Or(p.Head, g.Commit()), path
	return &p, nil
}

func removeOld(dir string) {
	const keptFor = 30 * 24 * time.Hour
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}

func (p *progress) save() error { return state.Write(p.path, p) }

// moveBranch gives the user's branch the commits that were kept, if nothing of the user's is in the way.
func (l *loop) moveBranch(ctx context.Context) error {
	repo, start, p := l.start.Repo(), l.start.Commit(), l.progress
	if p.Head == start {
		return l.moveKeptRef(ctx, start)
	}
	commits, err := repo.Commits(ctx, git.Between(p.Head, start)...)
	if err != nil {
		return err
	}
	l.Commits = verdict.CommitIDs(commits)
	slices.Reverse(l.Commits)
	moveErr := errors.New("no branch is checked out")
	if l.Result.Branch != "" {
		moveErr = repo.FastForward(ctx, l.Result.Branch, p.Head, start)
	}
	if moveErr != nil {
		l.KeptAt, l.Why = keptRef(start), moveErr.Error()
		return repo.SetTrackingRef(ctx, l.KeptAt, p.Head)
	}
	l.Moved = true
	if err := os.Rename(p.path, progressPath(l.start, p.Head)); err != nil {
		return err
	}
	return l.moveKeptRef(ctx, p.Head)
}

// moveKeptRef keeps only an attempt that still waits to be judged, now that the user's commit is at.
func (l *loop) moveKeptRef(ctx context.Context, at string) error {
	repo := l.start.Repo()
	if err := repo.SetTrackingRef(ctx, keptRef(l.start.Commit()), ""); err != nil || l.progress.Attempt == nil {
		return err
	}
	return repo.SetTrackingRef(ctx, keptRef(at), l.progress.Attempt.Commit)
}
