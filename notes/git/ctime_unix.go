//go:build unix

package git

import (
	"time"

	"golang.org/x/sys/unix"
)

// changeTime is the inode's change time, which no program can set back.
func changeTime(path string) (time.Time, error) {
	var stat unix.Stat_t
	err := unix.Lstat(path, &stat)
	return time.Unix(stat.Ctim.Unix()), err
}
