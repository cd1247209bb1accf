package proc

import (
	"os"
	"slices"
	"strings"
)

// Starter returns the id of the process that started this one, with or without a shell's exec.
// Windows has no exec, so there the shells stay in between.
func Starter() int { return aboveShells(os.Getppid(), runningPrograms()) }

// running is a process in a list of them all.
type running struct {
	program string
	parent  int
}

func aboveShells(pid int, processes map[int]running) int {
	shells := []string{"bash.exe", "sh.exe", "cmd.exe", "powershell.exe", "pwsh.exe"}
	for range len(processes) { // ids are reused, so parents can form a ring
		if !slices.Contains(shells, strings.ToLower(processes[pid].program)) {
			break
		}
		pid = processes[pid].parent
	}
	return pid
}
