package proc

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// runningPrograms lists the processes by id, or none if Windows will not say.
func runningPrograms() map[int]running {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = windows.CloseHandle(snapshot) }()
	processes := map[int]running{}
	var entry windows.ProcessEntry32
	entry.Size = uint32(unsafe.Sizeof(entry))
	for err = windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		processes[int(entry.ProcessID)] = running{windows.UTF16ToString(entry.ExeFile[:]), int(entry.ParentProcessID)}
	}
	return processes
}
