//go:build unix

package proc

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// watchdog waits for its stdin to close, which the kernel does however we die.
const watchdog = `trap '' TERM HUP INT; read -r _; kill -TERM 0; sleep 0.3; kill -KILL 0`

// minder does the same for a Foreground child, whose id is the first line of
// its stdin. It gives git a moment to finish, which beats a half-made merge.
const minder = `trap '' TERM HUP INT; read -r pid || exit; read -r _
for signal in 0 0 0 TERM KILL; do kill -$signal $pid || exit; sleep 0.3; done`

type group struct {
	target   int // for kill(2): minus the group id, or a Foreground child's pid
	watchdog *exec.Cmd
	lifeline io.WriteCloser
}

func startInGroup(cmd *exec.Cmd, mode Mode) (*group, error) {
	g := &group{}
	if script, watched := map[Mode]string{Guarded: watchdog, Foreground: minder}[mode]; watched {
		if err := g.startWatchdog(script); err != nil {
			return nil, fmt.Errorf("start the process watchdog: %w", err)
		}
	}
	switch mode {
	case Guarded:
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.watchdog.Process.Pid}
	case Brief:
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	case Foreground:
	}
	target := func() int {
		switch mode {
		case Guarded:
			return -g.watchdog.Process.Pid
		case Brief:
			return -cmd.Process.Pid
		default:
			return cmd.Process.Pid
		}
	}
	cmd.Cancel = func() error { return syscall.Kill(target(), syscall.SIGTERM) }
	if err := cmd.Start(); err != nil {
		g.end(false)
		return nil, err
	}
	g.target = target()
	if mode == Foreground {
		_, _ = fmt.Fprintln(g.lifeline, g.target)
	}
	return g, nil
}

func (g *group) startWatchdog(script string) (err error) {
	dog := exec.Command("/bin/sh", "-c", script) //nolint:noctx // it must outlive every context of ours
	dog.Dir = "/"
	dog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if g.lifeline, err = dog.StdinPipe(); err != nil {
		return err
	}
	if err := dog.Start(); err != nil {
		return err
	}
	g.watchdog = dog
	return nil
}

// end kills what is left of the group. A Brief child that ended by itself is
// left alone: git may have started maintenance there.
func (g *group) end(stopped bool) {
	switch {
	case g.watchdog != nil:
		_ = syscall.Kill(-g.watchdog.Process.Pid, syscall.SIGKILL)
		_ = g.watchdog.Wait()
		_ = g.lifeline.Close()
	case stopped && g.target < 0:
		_ = syscall.Kill(g.target, syscall.SIGKILL)
	}
}

func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func exitStatus(exit *exec.ExitError) int {
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return exit.ExitCode()
}
