package proc

import "testing"

func TestTheStarterIsAboveTheShellsOfWindows(t *testing.T) {
	processes := map[int]running{
		1: {"pwsh.exe", 0}, 2: {"claude.exe", 1},
		3: {"bash.exe", 2}, 4: {"Bash.exe", 3}, // Git for Windows starts its bash through a launcher
		5: {"git.exe", 4}, 6: {"sh.exe", 5},
		7: {"cmd.exe", 7},
	}
	for parent, want := range map[int]int{2: 2, 4: 2, 6: 5, 7: 7, 99: 99} {
		if got := aboveShells(parent, processes); got != want {
			t.Errorf("above %d is %d, want %d", parent, got, want)
		}
	}
}
