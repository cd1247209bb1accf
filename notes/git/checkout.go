package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/proc"
)

// keptCheckouts is how many private checkouts stay on disk for the next run:
// one for the tests and one for the review beside them.
const keptCheckouts = 2

// Checkout is a private work tree that holds one commit and nothing else. It
// belongs to this process until Release.
type Checkout struct {
	Dir string

	repo  *Repo
	locks string
	slot  int
	lock  *flock.Flock
}

// plain keeps the user's hooks and sparse patterns out of a private checkout.
var plain = [...]string{
	"core.hooksPath=" + os.DevNull, "core.sparseCheckout=false", "core.fsmonitor=false", "core.ignoreStat=false",
	"core.trustctime=true", "core.checkStat=default", "submodule.recurse=false",
}

// PrivateCheckout checks commit out, with its submodules, in the first folder
// that no other run holds.
func (r *Repo) PrivateCheckout(ctx context.Context, commit string) (*Checkout, error) {
	r.TidyCheckouts()
	var c *Checkout
	for slot := 0; ; slot++ {
		var err error
		if c, err = r.checkoutAt(slot); err != nil {
			return nil, err
		}
		if free, err := c.lock.TryLock(); err != nil {
			return nil, state.NotWritable(err)
		} else if free {
			break
		}
	}
	// An earlier run may have left anything there, so a failure to reuse is no error yet.
	if err := c.reuse(ctx, commit); err != nil {
		if err := c.create(ctx, commit); err != nil {
			c.Release()
			return nil, fmt.Errorf("make a private checkout: %w", err)
		}
	}
	return c, nil
}

func (r *Repo) checkoutAt(slot int) (*Checkout, error) {
	locks, err := state.Dir(r.CommonDir, "locks")
	if err != nil {
		return nil, err
	}
	parent, err := r.checkoutsDir()
	if err != nil {
		return nil, err
	}
	return &Checkout{
		Dir: filepath.Join(parent, checkoutPrefix+strconv.Itoa(slot)), repo: r, locks: locks, slot: slot,
		lock: flock.New(filepath.Join(locks, "checkout-"+strconv.Itoa(slot))),
	}, nil
}

func (c *Checkout) reuse(ctx context.Context, commit string) error {
	// Without its own .git file, git would take the folder for part of the user's repository.
	link, err := os.ReadFile(filepath.Join(c.Dir, ".git"))
	if err != nil {
		return err
	}
	gitDir := strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:"))
	if !filepath.IsAbs(gitDir) {
		gitDir = filepath.Join(c.Dir, gitDir)
	}
	if filepath.Dir(gitDir) != filepath.Join(c.repo.CommonDir, "worktrees") {
		return errors.New("the checkout belongs to another repository")
	}
	if err := c.fill(ctx, commit); err != nil {
		return err
	}
	in, err := c.Inspect(ctx)
	if err == nil && len(in.Dirt) > 0 {
		return errors.New("the checkout keeps leftovers")
	}
	return err
}

func (c *Checkout) create(ctx context.Context, commit string) error {
	if err := c.remove(); err != nil {
		return err
	}
	err := c.administer(func() error {
		_, err := elsewhere(c.repo.CommonDir).run(ctx, call{
			args:   []string{"worktree", "add", "--quiet", "--force", "--force", "--detach", "--no-checkout", c.Dir, commit},
			config: plain[:], mode: proc.Brief,
		})
		return err
	})
	if err != nil {
		return err
	}
	return c.fill(ctx, commit)
}

// administer runs one change to git's list of work trees at a time: git fails
// on an entry that another process has half written.
func (c *Checkout) administer(change func() error) error {
	lock := flock.New(filepath.Join(c.locks, "worktrees"))
	if err := lock.Lock(); err != nil {
		return state.NotWritable(err)
	}
	defer lock.Close()
	return change()
}

func (c *Checkout) fill(ctx context.Context, commit string) error {
	if _, err := elsewhere(c.Dir).run(ctx, call{args: []string{"checkout", "--quiet", "--force", "--detach", commit}, config: plain[:]}); err != nil {
		return err
	}
	return sweep(ctx, c.Dir, []string{c.repo.GitDir, c.repo.CommonDir})
}

// sweep removes what is not tracked in dir and brings its submodules to their
// commits. They are cloned from the user's copies under gitDirs where those
// exist, which needs no network and finds commits that were never pushed.
func sweep(ctx context.Context, dir string, gitDirs []string) error {
	at := elsewhere(dir)
	if _, err := at.run(ctx, call{args: []string{"clean", "-ffdxq"}, config: plain[:], mode: proc.Brief}); err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(dir, ".gitmodules")); err != nil {
		return nil //nolint:nilerr // no submodules
	}
	out, err := at.ask(ctx, "config", "--file", ".gitmodules", "-z", "--get-regexp", `^submodule\..*\.path$`)
	if err != nil && proc.Status(err) != 1 {
		return err
	}
	for _, entry := range split(out, "\x00") {
		key, path, _ := strings.Cut(entry, "\n")
		section := strings.TrimSuffix(key, ".path")
		name := strings.TrimPrefix(section, "submodule.")
		if _, err := os.Lstat(filepath.Join(dir, path)); err != nil || !filepath.IsLocal(name) || !filepath.IsLocal(path) {
			continue
		}
		update := call{
			args:   []string{"submodule", "--quiet", "update", "--checkout", "--force"},
			config: append(plain[:], section+".active=true"), env: []string{"GIT_LITERAL_PATHSPECS=1"},
		}
		var copies []string
		for _, gitDir := range gitDirs {
			if local := filepath.Join(gitDir, "modules", name); isDir(local) {
				copies = append(copies, local)
			}
		}
		if len(copies) > 0 {
			update.config = append(update.config, section+".url="+copies[0], "protocol.file.allow=always")
		} else {
			update.args = append(update.args, "--init")
		}
		update.args = append(update.args, "--", path)
		if _, err := at.run(ctx, update); err != nil {
			return err
		}
		if _, err := os.Lstat(filepath.Join(dir, path, ".git")); err != nil {
			continue // .gitmodules names an ordinary folder
		}
		if err := sweep(ctx, filepath.Join(dir, path), copies); err != nil {
			return err
		}
	}
	return nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Inspect looks for anything by which the checkout differs from its HEAD.
func (c *Checkout) Inspect(ctx context.Context) (Inspection, error) {
	overrides := c.repo.fileSystemOverrides()
	return inspect(ctx, c.Dir, elsewhere(c.Dir).scan(ctx, overrides), overrides)
}

// HeadCommit asks which commit is checked out.
func (c *Checkout) HeadCommit(ctx context.Context) (string, error) {
	head, err := elsewhere(c.Dir).head(ctx)
	return head.Commit, err
}

// Release hands the checkout back, and removes it if it is one too many to keep.
func (c *Checkout) Release() {
	if c.slot >= keptCheckouts {
		_ = c.remove() // its next user starts afresh anyway
	}
	_ = c.lock.Close()
}

func (c *Checkout) remove() error {
	if err := removeTree(c.Dir); err != nil {
		return err
	}
	return c.administer(c.unlist)
}
