// Package workspace gives a run a folder that holds exactly its commit, and checks afterwards that it still does.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/git-twoengines/notes/checkout"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/deps"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// workTree is the user's work tree or a private checkout.
type workTree interface {
	Inspect(ctx context.Context) (git.Inspection, error)
	HeadCommit(ctx context.Context) (string, error)
}

// Workspace is a folder that held exactly the commit when it was opened.
type Workspace struct {
	Dir      string
	Private  bool
	Prepared []string    // the setup commands that have run here
	Deps     *deps.Store // of a private checkout
	Release  func()

	repo          *git.Repo
	commit        string
	tree          workTree
	before        git.Inspection
	noUnseenEdits bool
}

// Open returns the user's work tree or a private checkout of the commit. Call Release when done.
func Open(ctx context.Context, repo *git.Repo, commit string, private bool) (*Workspace, error) {
	w := &Workspace{Dir: repo.Root, repo: repo, commit: commit, tree: repo, Private: private, Release: func() {}}
	if private {
		own, err := checkout.Open(ctx, repo, commit)
		if err != nil {
			return nil, err
		}
		w.Dir, w.tree, w.Deps = own.Dir, own, deps.NewStore(own.Dir, own.DepsDir)
		w.Release = func() {
			w.Deps.Save()
			own.Release()
		}
	}
	var problem *verdict.Problem
	w.before, problem = Inspect(ctx, w.tree)
	if problem == nil {
		return w, nil
	}
	w.Release()
	if private {
		problem.What = "a fresh checkout of the commit is not clean: " + problem.What
		problem.Next = advice.Textf("git add --renormalize . may be due; commit the result")
	}
	return nil, problem
}

// RefuseUnseenEdits is for before a command runs in the folder. Open leaves it out, since it costs as much as git status.
func (w *Workspace) RefuseUnseenEdits(ctx context.Context) error {
	if w.Private || w.noUnseenEdits {
		return nil
	}
	dirt, err := w.before.UnseenEdits(ctx)
	if err != nil || len(dirt) == 0 {
		w.noUnseenEdits = err == nil
		return err
	}
	return &verdict.Problem{
		Code: verdict.Dirty, What: "the files are not exactly the commit (" + DescribeDirt(dirt) + ")",
		Next: advice.Textf("touch the files so that git sees the changes, then commit or remove them\n" +
			"or leave them out of it with --isolated"),
	}
}

// ErrVoid marks a run whose files were not the commit's throughout.
var ErrVoid = errors.New("the run is void and nothing is recorded")

// Verify refuses if the folder was anything but the commit since it was opened.
func (w *Workspace) Verify(ctx context.Context) error {
	type headAnswer struct {
		head string
		err  error
	}
	heads := make(chan headAnswer, 1)
	var undone []git.Dirt
	go func() {
		head, err := w.tree.HeadCommit(ctx)
		if !w.Private { // in a private checkout only the run itself can write
			undone = w.before.WrittenSince()
		}
		heads <- headAnswer{head, err}
	}()
	after, inspectErr := w.tree.Inspect(ctx)
	after.Dirt = slices.DeleteFunc(after.Dirt, func(d git.Dirt) bool { return slices.Contains(w.before.Dirt, d) })
	now := <-heads
	switch err := errors.Join(now.err, inspectErr); {
	case err != nil:
		return fmt.Errorf("%w: the files cannot be checked afterwards: %w", ErrVoid, err)
	case now.head != w.commit:
		return hint.Errorf("%w: HEAD moved from %s to %s meanwhile", ErrVoid, record.Short(w.commit), record.Short(now.head)).
			Next("Run it again; with --isolated you can keep working while it runs")
	case len(after.Dirt) > 0:
		next := "If the command writes them, list them in .gitignore and commit that"
		if !w.Private {
			next += "\nIf you changed them yourself, use --isolated to keep working while it runs"
		}
		return hint.Errorf("%w: files changed during it (%s)", ErrVoid, DescribeDirt(after.Dirt)).
			Next("%s", next)
	case len(undone) > 0:
		return hint.Errorf("%w: files changed during it, though they match the commit again (%s)",
			ErrVoid, DescribeDirt(undone)).
			Next("Run it with --isolated, where neither your edits nor a command that rewrites them get in the way")
	}
	return nil
}

// Inspect says what keeps the work tree from being exactly its commit.
func Inspect(ctx context.Context, tree workTree) (git.Inspection, *verdict.Problem) {
	in, err := tree.Inspect(ctx)
	if err != nil {
		return in, &verdict.Problem{
			Code: verdict.Dirty, What: fmt.Sprintf("git status fails, so the files cannot be vouched for: %v", err),
			Next: advice.Textf("repair the repository; a broken index is rebuilt by: " +
				"rm \"$(git rev-parse --git-path index)\" && git reset"),
		}
	}
	if len(in.Dirt) == 0 {
		return in, nil
	}
	what := "the files are not exactly the commit (" + DescribeDirt(in.Dirt) + ")"
	return in, &verdict.Problem{Code: verdict.Dirty, What: what, Next: howToClean(in)}
}

func howToClean(in git.Inspection) advice.Step {
	if in.InRebase {
		return advice.FinishRebase.On(advice.Subject{})
	}
	var next []string
	for _, dirt := range in.Dirt {
		switch dirt.Kind {
		case git.SkipWorktree, git.AssumeUnchanged:
			next = append(next, "clear the flag, in the repository or submodule that has the file: "+
				"git update-index --no-"+string(dirt.Kind)+" -- <file>")
		case git.Untracked:
			next = append(next, "or list in .gitignore any that a build or test writes")
			fallthrough
		default:
			next = append(next, "commit or remove the changes (git stash -u sets them aside)")
		}
	}
	slices.Sort(next)
	if in.Lock != "" { // git stash would fail without a word
		next = slices.Insert(next, 0, hint.Text(git.Locked(in.Lock)))
	}
	return advice.Textf("%s\nor leave them out of it with --isolated", strings.Join(slices.Compact(next), "\n"))
}

// DescribeDirt names the first changed files.
func DescribeDirt(dirt []git.Dirt) string {
	const most = 50
	var names []string
	for _, d := range dirt[:min(len(dirt), most)] {
		names = append(names, string(d.Kind)+": "+strconv.Quote(path.Clean(d.Path)))
	}
	if len(dirt) > most {
		names = append(names, fmt.Sprintf("and %d more", len(dirt)-most))
	}
	return strings.Join(names, ", ")
}
