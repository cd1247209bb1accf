package remote

import (
	"strings"
	"testing"
)

func TestBypassedRemote(t *testing.T) {
	for line, want := range map[string]string{
		"git fetch":                  "",
		"git fetch origin --depth 1": "",
		"/usr/lib/git-core/git fetch --update-head-ok origin topic":  "origin",
		"/Applications/My Tools/git.exe -C a -c b=c fetch -j 2 up x": "up",
		"git-pull -s ort -X ours --rebase fork topic":                "fork",
		"git fetch --stdin origin":                                   "origin",
		"git fetch origin topic +refs/*:refs/theirs/*":               "",
		"git fetch origin topic notes/twoengines":                    "",
		"git fetch origin notes/meeting":                             "origin",
	} {
		if _, args := gitCommand(strings.Fields(line)); bypassedRemote(args) != want {
			t.Errorf("%s: got %q; want %q", line, bypassedRemote(args), want)
		}
	}
}
