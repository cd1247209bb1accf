package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestImportsRunOneWay(t *testing.T) {
	const module = "example.com/git-twoengines/"
	layers := []string{"contrib", "verdict", "runner", "notes", "cmd"}
	layerOf := func(path string) int {
		top, _, _ := strings.Cut(path, "/")
		return slices.Index(layers, top)
	}
	soleUser := map[string]string{"os/exec": "runner/proc", "github.com/fatih/color": "cmd/internal/console"}
	impure := []string{"os", "net", "net/http", "syscall", "math/rand", "math/rand/v2", "crypto/rand"}

	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil || !strings.Contains(string(out), module+"verdict ") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		importer := strings.TrimPrefix(paths[0], module)
		if layerOf(importer) < 0 {
			t.Errorf("%s is in no layer", importer)
		}
		for _, imported := range paths[1:] {
			ours, isOurs := strings.CutPrefix(imported, module)
			switch user := soleUser[imported]; {
			case isOurs && layerOf(ours) > layerOf(importer):
				t.Errorf("%s imports %s, which is above it", importer, ours)
			case user != "" && user != importer:
				t.Errorf("%s imports %s, which only %s may", importer, imported, user)
			case strings.HasPrefix(importer, "verdict") && slices.Contains(impure, imported):
				t.Errorf("%s imports %s, but must stay pure", importer, imported)
			}
		}
	}
}
