package git

import (
	"context"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Snapshot is a repository's settings and refs at one moment.
type Snapshot struct {
	Settings []ScopedSetting
	Refs     []SnapshotRef // branches, tags and remote-tracking branches
}

// ScopedSetting is a setting with the place that it comes from.
type ScopedSetting struct {
	Setting
	Scope string // system, global, local, worktree or command
	File  string
}

// SnapshotRef is a ref. Target is empty unless it is symbolic.
type SnapshotRef struct{ ID, Name, Target string }

// Snapshot reads the repository's settings and refs.
func (r *Repo) Snapshot(ctx context.Context) (Snapshot, error) { return r.snapshot(ctx) }

// SnapshotOf reads those of a submodule's git directory. Git wants some
// folder as the work tree, since the submodule's own may be gone.
func SnapshotOf(ctx context.Context, gitDir string) (Snapshot, error) {
	at := elsewhere(gitDir)
	at.env = append(at.env, "GIT_DIR="+gitDir, "GIT_WORK_TREE="+gitDir)
	return at.snapshot(ctx)
}

func (s site) snapshot(ctx context.Context) (Snapshot, error) {
	var snapshot Snapshot
	var group errgroup.Group
	group.Go(func() (err error) {
		snapshot.Settings, err = s.ScopedSettings(ctx)
		return err
	})
	group.Go(func() error {
		out, err := s.ask(ctx, "for-each-ref", "--format=%(objectname) %(refname) %(symref)",
			"refs/heads", "refs/tags", "refs/remotes")
		for _, line := range split(out, "\n") {
			fields := strings.SplitN(line, " ", 3)
			snapshot.Refs = append(snapshot.Refs, SnapshotRef{ID: fields[0], Name: fields[1], Target: fields[2]})
		}
		return err
	})
	err := group.Wait()
	return snapshot, err
}

// ScopedSettings reads the configuration as it is now, with the place of each setting.
func (s site) ScopedSettings(ctx context.Context) ([]ScopedSetting, error) {
	out, err := s.ask(ctx, "config", "--list", "-z", "--show-scope", "--show-origin")
	var settings []ScopedSetting
	for fields := split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		setting := ScopedSetting{Setting: parseSetting(fields[2]), Scope: fields[0]}
		if file, isFile := strings.CutPrefix(fields[1], "file:"); isFile {
			setting.File = file
		}
		settings = append(settings, setting)
	}
	return settings, err
}
