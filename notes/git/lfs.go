package git

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"

	"example.com/git-twoengines/runner/proc"
)

// LFSStorage is the folder in which Git LFS keeps a repository's content.
func LFSStorage(config Config, commonDir string) string {
	dir := cmp.Or(config.Get("lfs.storage"), "lfs")
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(commonDir, dir)
}

// PushLFS does what the pre-push hook of Git LFS does. Git LFS talks to the user itself.
func (r *Repo) PushLFS(ctx context.Context, remote, url string, input []byte) error {
	cmd := r.command(call{args: []string{"lfs", "pre-push", remote, url}, stdin: bytes.NewReader(input), mode: proc.Foreground})
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.Timeout = readerDeadline // an upload may take hours
	return proc.Run(ctx, cmd)
}

// InstallLFSHooks has Git LFS write those of its hooks that are missing.
func (r *Repo) InstallLFSHooks(ctx context.Context) error {
	_, err := r.ask(ctx, "lfs", "update")
	return err
}
