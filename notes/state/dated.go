package state

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Each folder of logs or reports keeps its newest files within these bounds.
const (
	keptFiles = 50
	keptBytes = 256 << 20
)

// CreateDated creates a file in a bounded folder of local state. The name
// starts with the time, and a "*" in pattern is made unique.
func CreateDated(commonDir, folder, pattern string) (*os.File, error) {
	dir, err := Dir(commonDir, folder)
	if err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(dir)
	var size int64
	for newer, entry := range slices.Backward(entries) {
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		if len(entries)-newer >= keptFiles || size > keptBytes {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	file, err := os.CreateTemp(dir, time.Now().UTC().Format("20060102T150405Z-")+pattern)
	if err != nil {
		return nil, NotWritable(err)
	}
	return file, nil
}
