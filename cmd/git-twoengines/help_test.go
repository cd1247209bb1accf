package main

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/manual"
	"example.com/git-twoengines/runner/proc"
)

func quietParser(t *testing.T) *kong.Kong {
	t.Helper()
	parser, err := newParser(t.Context(), console.Plain(io.Discard, io.Discard), &cli{})
	if err != nil {
		t.Fatal(err)
	}
	return parser
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for _, command := range manual.Commands(quietParser(t).Model.Node) {
		examples := manual.Examples(command)
		if len(examples) == 0 {
			t.Errorf("%s has no example; add one to cmd/internal/manual/examples.txt", manual.Path(command))
		}
		for _, example := range examples {
			if _, err := quietParser(t).Parse(shellWords(t, example.Line)[2:]); err != nil {
				t.Errorf("%s: %v", example.Line, err)
			}
		}
	}
}

func TestEveryCommandHasAGroup(t *testing.T) {
	for _, command := range quietParser(t).Model.Children {
		if command.Group == nil && !command.Hidden {
			t.Errorf("%s needs a group tag", command.Name)
		}
	}
}

func shellWords(t *testing.T, line string) []string {
	t.Helper()
	var words strings.Builder
	cmd := proc.Shell(`printf '%s\n' `+line, t.TempDir(), time.Minute)
	cmd.Stdout = &words
	if err := proc.Run(t.Context(), cmd); err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return strings.Split(strings.TrimSuffix(words.String(), "\n"), "\n")
}
