package pipeline

import (
	"testing"

	"example.com/git-twoengines/verdict/record"
)

func TestMissingProgram(t *testing.T) {
	for _, c := range []struct {
		exit       int
		tail, want string
	}{
		{127, "bash: line 1: pytest: command not found", "pytest"},
		{127, "> jest\n\nsh: 1: jest: not found", "jest"},
		{127, "bash: line 1: .venv/bin/python: No such file or directory", ".venv/bin/python"},
		{127, "/usr/bin/env: ‘node’: No such file or directory", "node"},
		{2, "make: cargo: No such file or directory\nmake: *** [Makefile:2: test] Error 127", "cargo"},
		{1, "/usr/bin/python3: No module named pytest", "pytest"},
		{101, "error: no such command: `nextest`", "nextest"},
		{0, "bash: line 1: pytest: command not found", "pytest"},

		{127, "a test chose this status", ""},
		{1, "cat: fixture: No such file or directory", ""},
		{1, "ModuleNotFoundError: No module named 'shop'", ""},
		{0, "bash: line 1: optional: command not found\nfine", ""},
	} {
		job := Job{Record: record.Record{Run: &record.Run{Exit: c.exit}}, Tail: c.tail}
		if got := missingProgram(job); got != c.want {
			t.Errorf("exit %d, %q: got %q, want %q", c.exit, c.tail, got, c.want)
		}
	}
}
