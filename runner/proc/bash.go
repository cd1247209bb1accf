package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Bash names the shell. On Windows that is git's own: the bash on PATH may be
// the launcher of WSL, which runs commands in another system.
func Bash() string {
	if runtime.GOOS != "windows" {
		return "bash"
	}
	git, _ := exec.LookPath("git")
	return bashOfGit(git, os.Getenv("GIT_EXEC_PATH"))
}

// bashOfGit looks for bin/bash.exe above places in an installation of Git for Windows.
func bashOfGit(places ...string) string {
	for _, place := range places {
		// A drive's root is left out: another user may write there.
		for dir := filepath.Dir(place); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			bash := filepath.Join(dir, "bin", "bash.exe")
			if _, err := os.Stat(bash); err == nil {
				return bash
			}
		}
	}
	return "bash"
}
