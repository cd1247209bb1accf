package diagnostic

import (
	"fmt"
	"slices"
	"testing"
	"unicode/utf8"
)

func TestSummary(t *testing.T) {
	tests := []struct {
		name, output string
		want         []File
	}{
		{"go vet", "# example.com/m\n./a.go:5:2: unreachable code\nvet: ./a.go:3:9: undefined: x", []File{{"a.go", 2, 0}}},
		{"gcc", "In file included from a.c:1:\nb.h: In function ‘f’:\n\x1b[01m\x1b[Kb.h:2:7:\x1b[m\x1b[K \x1b[01;35m\x1b[Kwarning: \x1b[m\x1b[Kunused variable\n" +
			"    2 |   int x;\na.c:3:1: fatal error: no\na.c:2:1: note: declared here\na.c:9:4:   required from here\n", []File{{"a.c", 1, 0}, {"b.h", 0, 1}}},
		{"shellcheck", "run:3:6: note: Double quote. [SC2086]\r\nrun:1:1: error: Add a shebang. [SC2148]\r\n", []File{{"run", 1, 1}}},
		{"eslint", "C:\\p\\a.js:1:7: 'x' is unused. [Warning/no-unused-vars]\nC:\\p\\a.js:2:1: warning is not defined. [Error/no-undef]\n\n2 problems\n", []File{{`C:\p\a.js`, 1, 1}}},
		{"ruff", "my dir/é.py:1:8: F401 [*] `os` imported but unused\nFound 1 error.\n", []File{{"my dir/é.py", 1, 0}}},
		{"mypy", "a.py:4: error: Bad type  [assignment]\na.py:4: note: See the docs\na.py:5:1:5:9: error: Bad\n", []File{{"a.py", 2, 0}}},
		{"SwiftLint", "Linting 'A.swift' (1/1)\n/p/A.swift:10:1: warning: Line Length Violation: too long (line_length)\n", []File{{"/p/A.swift", 0, 1}}},
		{"not diagnostics", "12:30:45: started\n2026-01-02T12:30:45: started\nDone at 12:30: ok\nhttp://localhost:80: refused\nmake: *** [Makefile:3: lint] Error 1\n", nil},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var summary Summary
			_, _ = fmt.Fprint(&summary, tt.output)
			if got := summary.Files(); !slices.Equal(got, tt.want) {
				t.Errorf("got %v, want %v", got, tt.want)
			}
		})
	}
}

func TestFilesPastTheLimitShareARow(t *testing.T) {
	var summary Summary
	for i := range maxFiles + 50 {
		_, _ = fmt.Fprintf(&summary, "f%d.go:1: bad\n", i)
	}
	if got := summary.Files(); len(got) != maxFiles+1 || got[0] != (File{otherFiles, 50, 0}) {
		t.Errorf("got %d rows, the first %v", len(got), got[0])
	}
}

func FuzzSummary(f *testing.F) {
	f.Add("a.go:1:2: warning: x\n\xff.c:3: error: y")
	f.Fuzz(func(t *testing.T, output string) {
		var summary Summary
		_, _ = fmt.Fprint(&summary, output)
		for _, file := range summary.Files() {
			if file.Path == "" || !utf8.ValidString(file.Path) || file.Errors+file.Warnings == 0 {
				t.Errorf("got %+v", file)
			}
		}
	})
}
