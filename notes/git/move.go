package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/disk"
	"example.com/git-twoengines/runner/proc"
)

// MoveBranch moves a local branch from old to commit, which need not contain it,
// along with the files of the work tree that has it checked out. It refuses if
// the branch has changed, or if the user has anything unfinished there.
func (r *Repo) MoveBranch(ctx context.Context, branch, commit, old, reason string) error {
	ref := BranchRef(branch)
	out, err := r.ask(ctx, "for-each-ref", "--format=%(refname)%00%(objectname)%00%(worktreepath)%00", ref)
	if err != nil {
		return err
	}
	fields := strings.Split(out, "\x00")
	switch {
	case fields[0] != ref || fields[1] != old:
		return errors.New("it has changed meanwhile")
	case r.isRebasing(ref):
		return errors.New("it is being rebased")
	case fields[2] == "":
		return r.UpdateRef(ctx, ref, commit, old, reason)
	}
	tree := elsewhere(fields[2])
	if err := tree.refuseUnfinished(ctx, old, commit); err != nil {
		return err
	}
	// The files go first: stopped halfway, that leaves only staged changes that are on the target anyway.
	if _, err := tree.run(ctx, call{args: []string{"read-tree", "-m", "-u", old, commit}}); err != nil {
		return err
	}
	_, err = tree.run(ctx, call{args: []string{"update-ref", "-m", reason, ref, commit, old}, config: durable[:], mode: proc.Brief})
	return err
}

// InRebase reports whether a rebase has stopped, or is running, in this work tree.
func (r *Repo) InRebase() bool { return rebasedRef(r.GitDir) != "" }

// rebasedRef names what a work tree is rebasing, if anything.
func rebasedRef(gitDir string) string {
	for _, backend := range []string{"rebase-merge", "rebase-apply"} {
		if name, err := os.ReadFile(filepath.Join(gitDir, backend, "head-name")); err == nil {
			return strings.TrimSpace(string(name))
		}
	}
	return ""
}

func (r *Repo) isRebasing(ref string) bool {
	worktrees, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees"))
	gitDirs := []string{r.CommonDir}
	for _, entry := range worktrees {
		gitDirs = append(gitDirs, filepath.Join(r.CommonDir, "worktrees", entry.Name()))
	}
	return slices.ContainsFunc(gitDirs, func(gitDir string) bool { return rebasedRef(gitDir) == ref })
}

// IgnoredInTheWayError names an ignored file that git would overwrite without asking.
type IgnoredInTheWayError struct{ Path string }

func (e IgnoredInTheWayError) Error() string { return "it would overwrite the ignored " + e.Path }

func (s site) refuseUnfinished(ctx context.Context, old, commit string) error {
	if err := s.refuseIgnored(ctx, old, commit); err != nil {
		return err
	}
	status, err := s.ask(ctx, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	if err != nil || status == "" {
		return err
	}
	return fmt.Errorf("%s has uncommitted changes", s.dir)
}

// refuseIgnored looks for ignored files that commit tracks.
func (s site) refuseIgnored(ctx context.Context, old, commit string) error {
	added, err := s.ask(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", old, commit)
	if err != nil || added == "" {
		return err
	}
	ignored, err := s.ask(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	isIgnored := map[string]bool{}
	for _, name := range split(ignored, "\x00") {
		isIgnored[strings.TrimSuffix(name, "/")] = true
	}
	for _, name := range split(added, "\x00") {
		inTheWay := !disk.Missing(filepath.Join(s.dir, name))
		for above := name; inTheWay && above != "."; above = path.Dir(above) {
			if isIgnored[above] {
				return IgnoredInTheWayError{filepath.Join(s.dir, above)}
			}
		}
	}
	return err
}
