package remote

import (
	"strings"
	"testing"
)

func TestParsePush(t *testing.T) {
	for line, want := range map[string]pushCommand{
		"git push origin main":                              {},
		"/usr/lib/git-core/git-push -n":                     {DryRun: true},
		"/Applications/My Tools/git.exe -c a=b push --dry":  {DryRun: true},
		"git push -ufn origin":                              {DryRun: true, Force: true},
		"git push --dry-run --no-dry-run":                   {},
		"git push -onotify --no-thin --delete origin old":   {},
		"git push -o -n --push-option --dry-run":            {},
		"git push --force-with-lease=main:1234 origin main": {Force: true},
		"git push --force-if-includes --follow-tags":        {},
		"git push --no-verify":                              {NoVerify: true},
		"git push origin +main":                             {Force: true},
	} {
		command, args := gitCommand(strings.Fields(line))
		if got := parsePush(args); command != "push" || got != want {
			t.Errorf("%s: got %s %+v; want %+v", line, command, got, want)
		}
	}
	for _, line := range []string{"", "/bin/sh .git/hooks/pre-push origin git", "git twoengines git-hook pre-push origin url"} {
		if command, _ := gitCommand(strings.Fields(line)); command == "push" {
			t.Errorf("%q is taken for a push", line)
		}
	}
}

func TestCommandAfterAValueWithSpaces(t *testing.T) {
	command, args := skipSplitValue(firstOperand(strings.Fields("git -C /Users/ann/My Project push -n")))
	if command != "push" || !parsePush(args).DryRun {
		t.Errorf("got %s %q", command, args)
	}
}

// Whatever a line holds, only object ids go on from it to git.
func FuzzClassify(f *testing.F) {
	object := strings.Repeat("a", 40)
	f.Add("2030-01-01T00:00:00Z review NEW report=" + strings.Repeat("b", 40) + " tree=" + object + " commit=--all v=2")
	f.Fuzz(func(t *testing.T, line string) {
		c := classify(object, line)
		for _, id := range append(c.attachments, c.commit) {
			if len(id) < 40 || strings.Trim(id, "0123456789abcdef") != "" {
				t.Errorf("%q is no object id", id)
			}
		}
	})
}
