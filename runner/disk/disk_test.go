package disk_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"example.com/git-twoengines/runner/disk"
)

func TestWhatLiesAtAPath(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Mkdir("dir", 0o700), os.WriteFile("file", nil, 0o600), os.Symlink("none", "link")); err != nil {
		t.Fatal(err)
	}
	type answers struct{ exists, missing, isDir, isFile bool }
	for path, want := range map[string]answers{
		"dir":                          {exists: true, isDir: true},
		"file":                         {exists: true, isFile: true},
		"link":                         {exists: true},
		"none":                         {missing: true},
		filepath.Join("file", "below"): {},
	} {
		got := answers{disk.Exists(path), disk.Missing(path), disk.IsDir(path), disk.IsFile(path)}
		if got != want {
			t.Errorf("%s: got %+v, want %+v", path, got, want)
		}
	}
}
