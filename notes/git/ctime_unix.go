//go:build unix

package git

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// changeTime is the inode's change time, which no program can set back.
func changeTime(dir *os.File, name string) (time.Time, error) {
	var stat unix.Stat_t
	err := unix.Fstatat(int(dir.Fd()), name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	return time.Unix(stat.Ctim.Unix()), err
}
