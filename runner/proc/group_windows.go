package proc

import (
	"fmt"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a job object, which Windows empties when its last handle closes.
type group struct {
	job windows.Handle
}

func startInGroup(cmd *exec.Cmd, mode Mode) (*group, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	g := &group{}
	if mode != Guarded {
		return g, nil
	}
	if err := g.adopt(cmd.Process.Pid); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		g.end(true)
		return nil, fmt.Errorf("put the process in a job object: %w", err)
	}
	return g, nil
}

func (g *group) adopt(pid int) (err error) {
	if g.job, err = windows.CreateJobObject(nil, nil); err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	return windows.AssignProcessToJobObject(g.job, process)
}

func (g *group) end(bool) {
	if g.job != 0 {
		_ = windows.CloseHandle(g.job)
	}
}

func ownSession() *windows.SysProcAttr {
	return &windows.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

func exitStatus(exit *exec.ExitError) int { return exit.ExitCode() }
