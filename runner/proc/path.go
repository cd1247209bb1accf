package proc

import "os/exec"

// LookPath returns the file that starts a program on PATH.
func LookPath(name string) (string, error) { return exec.LookPath(name) }
