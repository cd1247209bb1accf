package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// Process is a running program that we did not start.
type Process struct {
	Parent int
	Args   []string // except on Linux, split at every space
}

// Describe looks up a process of this user.
func Describe(ctx context.Context, pid int) (Process, error) {
	id := strconv.Itoa(pid)
	if runtime.GOOS == "linux" {
		status, statusErr := os.ReadFile("/proc/" + id + "/status")
		args, argsErr := os.ReadFile("/proc/" + id + "/cmdline")
		_, rest, _ := strings.Cut(string(status), "\nPPid:")
		p := Process{Args: strings.Split(strings.TrimSuffix(string(args), "\x00"), "\x00")}
		_, err := fmt.Sscan(rest, &p.Parent)
		return p, errors.Join(statusErr, argsErr, err)
	}
	var out strings.Builder
	cmd := Cmd{Name: "ps", Args: []string{"-ww", "-o", "ppid=", "-o", "args=", "-p", id}, Stdout: &out, Timeout: time.Minute, Mode: Brief}
	if runtime.GOOS == "windows" {
		cmd.Name, cmd.Args = "powershell", []string{"-NoProfile", "-Command",
			"$p = Get-CimInstance Win32_Process -Filter 'ProcessId=" + id + "'; '{0} {1}' -f $p.ParentProcessId, $p.CommandLine"}
	}
	if err := Run(ctx, cmd); err != nil {
		return Process{}, err
	}
	parent, args, _ := strings.Cut(strings.TrimSpace(out.String()), " ")
	p := Process{Args: strings.Fields(args)}
	_, err := fmt.Sscan(parent, &p.Parent)
	return p, err
}
