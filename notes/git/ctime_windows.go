package git

import (
	"os"
	"path/filepath"
	"time"
)

func changeTime(dir *os.File, name string) (time.Time, error) {
	info, err := os.Lstat(filepath.Join(dir.Name(), name))
	if err != nil {
		return time.Time{}, err
	}
	return info.ModTime(), nil
}
