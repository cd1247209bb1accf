package proc

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestBashOfGit(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{"Git/bin/bash.exe": {}}); err != nil {
		t.Fatal(err)
	}
	own := filepath.Join(root, "Git", "bin", "bash.exe")
	for place, want := range map[string]string{
		"Git/cmd/git.exe": own, "Git/mingw64/libexec/git-core": own, "shims/git.exe": "bash",
	} {
		if got := bashOfGit("", filepath.Join(root, place)); got != want {
			t.Errorf("%s: got %s, want %s", place, got, want)
		}
	}
}
