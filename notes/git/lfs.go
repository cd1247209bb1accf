package git

import (
	"cmp"
	"path/filepath"
)

// LFSStorage is the folder in which Git LFS keeps a repository's content.
func LFSStorage(config Config, commonDir string) string {
	dir := cmp.Or(config.Get("lfs.storage"), "lfs")
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(commonDir, dir)
}
