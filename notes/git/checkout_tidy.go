package git

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	checkoutPrefix = "twoengines-"
	// noSlot stands for a record in which git has not yet named the folder.
	noSlot = -1
)

// worktreeEntry is git's record of a linked work tree that may be one of ours.
type worktreeEntry struct {
	dir      string
	slot     int
	halfMade bool
}

// worktreeEntries reads the folders itself, since git fails on a half-made one.
func (r *Repo) worktreeEntries() []worktreeEntry {
	parent := filepath.Join(r.CommonDir, "worktrees")
	all, _ := os.ReadDir(parent)
	var ours []worktreeEntry
	for _, found := range all {
		if !strings.HasPrefix(found.Name(), checkoutPrefix) {
			continue
		}
		entry := worktreeEntry{dir: filepath.Join(parent, found.Name()), slot: noSlot, halfMade: true}
		link, err := os.ReadFile(filepath.Join(entry.dir, "gitdir"))
		if len(link) > 0 {
			_, rest, _ := strings.Cut(strings.TrimSpace(string(link)), "/"+r.cacheName()+"/"+checkoutPrefix)
			if entry.slot, err = strconv.Atoi(strings.TrimSuffix(rest, "/.git")); err != nil {
				continue
			}
			// Git keeps a work tree locked while it makes it, and we never lock one.
			_, err = os.Lstat(filepath.Join(entry.dir, "locked"))
			entry.halfMade = err == nil
		} else if err != nil && !os.IsNotExist(err) {
			continue
		}
		ours = append(ours, entry)
	}
	return ours
}

// TidyCheckouts removes the half-made and surplus private checkouts that killed runs left.
func (r *Repo) TidyCheckouts() {
	for _, entry := range r.worktreeEntries() {
		if !entry.halfMade && entry.slot < keptCheckouts {
			continue
		}
		c, err := r.checkoutAt(entry.slot)
		if err != nil {
			return
		}
		if entry.slot == noSlot {
			_ = c.administer(c.unlist) // under that lock, no run of ours is making one
		} else if free, _ := c.lock.TryLock(); free {
			_, _ = c.remove(), c.lock.Close()
		}
	}
}

// unlist removes git's records of the checkout.
func (c *Checkout) unlist() error {
	for _, entry := range c.repo.worktreeEntries() {
		if entry.slot != c.slot {
			continue
		}
		// Without this file git passes the rest over, however far the removal gets.
		_ = os.Remove(filepath.Join(entry.dir, "gitdir"))
		if err := os.RemoveAll(entry.dir); err != nil {
			return err
		}
	}
	return nil
}
