// Package checkout keeps private checkouts: folders that hold one commit and
// nothing else. Each is a repository of its own that borrows the user's objects.
// A linked work tree would share the user's hooks, configuration and refs with
// whatever runs in it.
package checkout

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/disk"
)

const (
	// kept is how many checkouts stay on disk for the next run: one for the
	// tests and one for the review beside them.
	kept       = 2
	slotPrefix = "twoengines-"
)

// Checkout is a private checkout. It belongs to this process until Release.
type Checkout struct {
	git.WorkTree
	Dir string
	// GitDir lies outside Dir: it holds keys and settings that a reviewer has no need to read.
	GitDir string
	// DepsDir is a place outside Dir for what its users keep from one run to the next.
	DepsDir string

	repo *git.Repo
	slot int
	lock *flock.Flock
	keys []string // folders with copies of the user's keys
}

// Open checks commit out, with its submodules, in the first folder that no other run holds.
func Open(ctx context.Context, repo *git.Repo, commit string) (*Checkout, error) {
	return open(ctx, repo, commit, 0)
}

// OpenForWriting is Open for a builder. Nothing that is left there is used by a later run.
func OpenForWriting(ctx context.Context, repo *git.Repo, commit string) (*Checkout, error) {
	const firstWritable = 1000 // beyond the slots that runs use or keep
	return open(ctx, repo, commit, firstWritable)
}

func open(ctx context.Context, repo *git.Repo, commit string, firstSlot int) (*Checkout, error) {
	Tidy(repo)
	parent, err := makeCacheDir(repo)
	if err != nil {
		return nil, err
	}
	var c *Checkout
	for slot := firstSlot; c == nil; slot++ {
		if c, err = claim(repo, parent, slot); err != nil {
			return nil, err
		}
	}
	c.WorkTree = repo.WorkTreeAt(c.Dir)
	if err := c.prepare(ctx, commit); err != nil {
		c.Release()
		return nil, fmt.Errorf("make a private checkout: %w", err)
	}
	return c, nil
}

// claim returns nil if another run holds the slot.
func claim(repo *git.Repo, parent string, slot int) (*Checkout, error) {
	locks, err := state.Dir(repo.CommonDir, "locks")
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(locks, "checkout-"+strconv.Itoa(slot)))
	free, err := lock.TryLock()
	if err != nil {
		return nil, state.NotWritable(err)
	}
	if !free {
		return nil, nil
	}
	dir := filepath.Join(parent, slotPrefix+strconv.Itoa(slot))
	return &Checkout{Dir: dir, GitDir: dir + ".git", DepsDir: dir + ".deps", repo: repo, slot: slot, lock: lock}, nil
}

func (c *Checkout) prepare(ctx context.Context, commit string) error {
	snapshot, err := c.repo.Snapshot(ctx)
	if err != nil {
		return err
	}
	from := source{Snapshot: snapshot, root: c.repo.Root, commonDir: c.repo.CommonDir}
	from.gitDirs = []string{c.repo.GitDir, c.repo.CommonDir}
	// An earlier run may have left anything there, so a failure to reuse is no error yet.
	if disk.IsDir(c.GitDir) && c.fill(ctx, from, c.Dir, c.GitDir, commit) == nil {
		if in, err := c.Inspect(ctx); err == nil && len(in.Dirt) == 0 {
			return nil
		}
	}
	if err := c.remove(); err != nil {
		return err
	}
	return c.fill(ctx, from, c.Dir, c.GitDir, commit)
}

// fill makes dir hold exactly commit. Only files that differ are written.
func (c *Checkout) fill(ctx context.Context, from source, dir, gitDir, commit string) error {
	if err := from.writeGitDir(dir, gitDir, commit); err != nil {
		return err
	}
	keys, err := from.copyKeys(gitDir)
	c.keys = append(c.keys, keys...)
	if err != nil {
		return err
	}
	tree := c.repo.WorkTreeAt(dir)
	if err := tree.ForceCheckout(ctx, commit); err != nil {
		return err
	}
	if err := tree.Clean(ctx); err != nil {
		return err
	}
	submodules, err := tree.Submodules(ctx)
	if err != nil {
		return err
	}
	for _, submodule := range submodules {
		if err := c.fillSubmodule(ctx, from, dir, gitDir, submodule); err != nil {
			return err
		}
	}
	return nil
}

// CopyToRepository gives the user's repository a commit that was made in the
// checkout, with its history. Call it before Release: the next run drops such commits.
func (c *Checkout) CopyToRepository(ctx context.Context, commit string) error {
	return c.repo.FetchCommit(ctx, c.Dir, commit)
}

// Release hands the checkout back, and removes it if it is one too many to keep.
func (c *Checkout) Release() {
	// Its next user clears whatever cannot be removed now.
	for _, dir := range c.keys {
		_ = removeTree(dir)
	}
	if c.slot >= kept {
		_ = c.remove()
	}
	_ = c.lock.Close()
}

func (c *Checkout) remove() error {
	return errors.Join(c.removeWorktreeEntry(), removeTree(c.Dir), removeTree(c.GitDir), removeTree(c.DepsDir))
}

// removeWorktreeEntry drops git's record of a linked work tree in our folder, as the first release made them.
func (c *Checkout) removeWorktreeEntry() error {
	link, _ := os.ReadFile(filepath.Join(c.Dir, ".git"))
	entry := filepath.Join(c.repo.CommonDir, "worktrees", filepath.Base(strings.TrimSpace(string(link))))
	listed, _ := os.ReadFile(filepath.Join(entry, "gitdir"))
	if !strings.HasSuffix(strings.TrimSpace(string(listed)), cacheName(c.repo)+"/"+filepath.Base(c.Dir)+"/.git") {
		return nil
	}
	return os.RemoveAll(entry)
}

// Tidy removes the surplus checkouts that killed runs left.
func Tidy(repo *git.Repo) {
	parent, err := cacheDir(repo)
	if err != nil {
		return
	}
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry.Name(), ".")
		slot, err := strconv.Atoi(strings.TrimPrefix(name, slotPrefix))
		if err != nil || slot < kept {
			continue
		}
		c, _ := claim(repo, parent, slot)
		if c != nil {
			c.Release()
		}
	}
}
