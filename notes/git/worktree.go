package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"example.com/git-twoengines/runner/disk"
	"example.com/git-twoengines/runner/proc"
)

// DirtKind says how a path may differ from the commit.
type DirtKind string

// The kinds of dirt. Git does not look at a file with either flag, so the flag is dirt.
const (
	Modified        DirtKind = "changed"
	Untracked       DirtKind = "untracked"
	SkipWorktree    DirtKind = "skip-worktree"
	AssumeUnchanged DirtKind = "assume-unchanged"
	StrayFiles      DirtKind = "files in an uninitialised submodule"
	Rewritten       DirtKind = "written to"
	Unseen          DirtKind = "changed, though git status misses it"
)

// Dirt is a path that keeps a work tree from being exactly its commit.
type Dirt struct {
	Kind DirtKind
	Path string // from the top of the work tree
}

// Inspection is a work tree at one moment.
type Inspection struct {
	Dirt []Dirt
	// Lock is a lock file that would keep git from clearing the dirt away, if there is one.
	Lock string
	// InRebase means that the dirt belongs to a rebase that has stopped.
	InRebase bool
	// Ignored lists what an ignore pattern matches, outside submodules. A folder ends with a slash and is not opened.
	Ignored []string

	began   time.Time
	indexes []index
}

// index is the listing of a work tree or one of its submodules.
type index struct {
	site         site
	root, prefix string
	listing      *indexListing
}

type scanResult struct {
	site    site
	began   time.Time
	status  string
	listing *indexListing
	err     error
}

// scan asks git for changes, overriding each setting that would hide one.
// Submodules are scanned one by one, since these overrides do not reach them.
func (s site) scan(ctx context.Context, overrides []string) scanResult {
	result := scanResult{site: s, began: time.Now(), listing: &indexListing{}}
	config := append([]string{"core.fsmonitor=false", "core.trustctime=true", "core.checkStat=default"}, overrides...)
	listed := make(chan error, 1)
	go func() {
		_, err := s.run(ctx, call{
			args:   []string{"ls-files", "-z", "-v", "--stage", "--full-name", ":/"},
			config: append([]string{"sparse.expectFilesOutsideOfPatterns=true"}, config...),
			stdout: result.listing, mode: proc.Brief,
		})
		listed <- err
	}()
	status := call{
		args: []string{
			"status", "--porcelain", "-z", "--untracked-files=all", "--ignore-submodules=dirty", "--no-renames", "--no-branch",
			"--ignored=matching",
		},
		config: config, mode: proc.Brief,
	}
	changes, err := s.run(ctx, status)
	if err != nil && outOfSpace(err.Error()) {
		status.env = []string{"GIT_OPTIONAL_LOCKS=0"} // git was only saving the refreshed index
		changes, err = s.run(ctx, status)
	}
	err = cmp.Or(err, <-listed)
	result.status, result.err = changes, err
	return result
}

// Inspect looks for anything by which the work tree may differ from HEAD.
func (r *Repo) Inspect(ctx context.Context) (Inspection, error) {
	overrides := r.fileSystemOverrides()
	var result scanResult
	scanned := false
	if r.early != nil {
		result, scanned = <-r.early
	}
	if !scanned || len(overrides) > 0 {
		result = r.scan(ctx, overrides)
	}
	in, err := inspect(ctx, r.Root, result, overrides)
	lock := filepath.Join(r.GitDir, "index.lock")
	if len(in.Dirt) > 0 && !disk.Missing(lock) {
		in.Lock = lock
	}
	in.InRebase = len(in.Dirt) > 0 && r.InRebase()
	return in, err
}

func inspect(ctx context.Context, root string, result scanResult, overrides []string) (Inspection, error) {
	in := Inspection{began: result.began}
	err := in.add(ctx, root, "", result, overrides)
	return in, err
}

func (in *Inspection) add(ctx context.Context, root, prefix string, result scanResult, overrides []string) error {
	if result.err != nil {
		return result.err
	}
	note := func(kind DirtKind, name string) {
		in.Dirt = append(in.Dirt, Dirt{Kind: kind, Path: path.Join(prefix, name)})
	}
	for _, entry := range split(result.status, "\x00") {
		switch {
		case entry[0] == '?':
			note(Untracked, entry[3:])
		case entry[0] != '!':
			note(Modified, entry[3:])
		case prefix == "":
			in.Ignored = append(in.Ignored, entry[3:])
		}
	}
	in.indexes = append(in.indexes, index{site: result.site, root: root, prefix: prefix, listing: result.listing})
	for entry := range result.listing.entries() {
		if entry.tag == 'S' || entry.tag == 's' {
			note(SkipWorktree, entry.name)
		}
		if entry.tag >= 'a' {
			note(AssumeUnchanged, entry.name)
		}
		if !entry.submodule {
			continue
		}
		dir := filepath.Join(root, entry.name)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			inner := elsewhere(dir).scan(ctx, overrides)
			if err := in.add(ctx, dir, path.Join(prefix, entry.name), inner, overrides); err != nil {
				return err
			}
			continue
		}
		files, _ := os.ReadDir(dir)
		if len(files) > 0 {
			note(StrayFiles, entry.name)
		}
	}
	return nil
}

// fileSystemOverrides undoes core.fileMode=false and core.ignoreCase=true where
// the file system does not need them, as they then only hide changes.
func (r *Repo) fileSystemOverrides() []string {
	var overrides []string
	trustsMode, _ := r.Config.Bool("core.filemode", true)
	if !trustsMode && r.keepsExecutableBit() {
		overrides = append(overrides, "core.fileMode=true")
	}
	ignoresCase, _ := r.Config.Bool("core.ignorecase", false)
	if ignoresCase {
		if _, err := os.Lstat(filepath.Join(r.Root, ".GIT")); errors.Is(err, fs.ErrNotExist) {
			overrides = append(overrides, "core.ignoreCase=false")
		}
	}
	return overrides
}

func (r *Repo) keepsExecutableBit() bool {
	probe, err := os.CreateTemp(r.GitDir, "twoengines-probe-")
	if err != nil {
		return false
	}
	defer os.Remove(probe.Name())
	defer probe.Close()
	executable := func() bool {
		info, err := probe.Stat()
		return err == nil && info.Mode()&0o100 != 0
	}
	return !executable() && probe.Chmod(0o700) == nil && executable()
}
