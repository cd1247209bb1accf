//go:build unix

package proc

// runningPrograms lists none: here exec leaves no shell to look past.
func runningPrograms() map[int]running { return nil }
