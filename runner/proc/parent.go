package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// Process is a running program that we did not start.
type Process struct {
	ID      int
	Started string // with ID, tells it from every other process; its form is the system's
	Parent  int
	Args    []string // except on Linux, split at every space
}

// Describe looks up a process of this user.
func Describe(ctx context.Context, pid int) (Process, error) {
	id := strconv.Itoa(pid)
	if runtime.GOOS == "linux" {
		stat, statErr := os.ReadFile("/proc/" + id + "/stat")
		args, argsErr := os.ReadFile("/proc/" + id + "/cmdline")
		// The fields follow the program's name, which is in brackets and may hold anything.
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		const parent, started = 1, 19
		if len(fields) <= started {
			return Process{}, errors.Join(statErr, fmt.Errorf("cannot describe process %d", pid))
		}
		p := Process{ID: pid, Started: fields[started], Args: strings.Split(strings.TrimSuffix(string(args), "\x00"), "\x00")}
		_, err := fmt.Sscan(fields[parent], &p.Parent)
		return p, errors.Join(argsErr, err)
	}
	var out strings.Builder
	cmd := Cmd{Name: "ps", Args: []string{"-ww", "-o", "ppid=", "-o", "lstart=", "-o", "args=", "-p", id}, Stdout: &out, Timeout: time.Minute, Mode: Brief}
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	timeFields := 5 // as in Sat Jan 2 15:04:05 2027
	if runtime.GOOS == "windows" {
		timeFields = 1
		cmd.Name, cmd.Args = "powershell", []string{"-NoProfile", "-Command",
			"$p = Get-CimInstance Win32_Process -Filter 'ProcessId=" + id + "'; '{0} {1} {2}' -f $p.ParentProcessId, $p.CreationDate.Ticks, $p.CommandLine"}
	}
	if err := Run(ctx, cmd); err != nil {
		return Process{}, err
	}
	fields := strings.Fields(out.String())
	if len(fields) <= timeFields {
		return Process{}, fmt.Errorf("cannot describe process %d", pid)
	}
	p := Process{ID: pid, Started: strings.Join(fields[1:1+timeFields], " "), Args: fields[1+timeFields:]}
	_, err := fmt.Sscan(fields[0], &p.Parent)
	return p, err
}

// Ancestors yields our parent processes, nearest first.
func Ancestors(ctx context.Context) iter.Seq[Process] {
	const maxGenerations = 32
	return func(yield func(Process) bool) {
		pid := os.Getppid()
		for range maxGenerations {
			process, err := Describe(ctx, pid)
			if err != nil || !yield(process) {
				return
			}
			pid = process.Parent
		}
	}
}
