//go:build unix

package proc

import (
	"os"
	"strconv"
	"syscall"
)

// keepDescriptors stops children from inheriting what our parent left open. A hook
// gets git's connection to the remote that way, which would stay open as long as a detached child lives.
func keepDescriptors() {
	const firstOwn = 3
	entries, _ := os.ReadDir("/dev/fd") // without it there is nothing to go by
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd >= firstOwn {
			syscall.CloseOnExec(fd)
		}
	}
}

// OpenStderr opens the process's standard error for writing. That works on Linux, and not for a socket.
func (p Process) OpenStderr() (*os.File, error) {
	return os.OpenFile("/proc/"+strconv.Itoa(p.ID)+"/fd/2", os.O_WRONLY|os.O_APPEND|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
}
