package contrib_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

type hookGroup struct {
	Matcher string
	Hooks   []struct{ Command, CommandWindows string }
}

func readHooks(t *testing.T, name string) map[string][]hookGroup {
	var file struct{ Hooks map[string][]hookGroup }
	data, err := os.ReadFile("plugin/hooks/" + name)
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err != nil || len(file.Hooks) == 0 {
		t.Fatalf("%s has no hooks: %v", name, err)
	}
	return file.Hooks
}

func TestWhatWatchesBashWatchesPowerShell(t *testing.T) {
	for event, groups := range readHooks(t, "hooks.json") {
		for _, group := range groups {
			tools := strings.Split(group.Matcher, "|")
			if slices.Contains(tools, "Bash") != slices.Contains(tools, "PowerShell") {
				t.Errorf("%s matches %s", event, group.Matcher)
			}
		}
	}
}

// On Windows, Codex hands a hook to PowerShell or to cmd, which have only plain words in common.
func TestEachCodexHookHasAPlainCommandForWindows(t *testing.T) {
	for event, groups := range readHooks(t, "codex.json") {
		for _, group := range groups {
			for _, hook := range group.Hooks {
				plain := !strings.ContainsAny(hook.CommandWindows, `"'$%&;<>|`)
				if !plain || !strings.HasSuffix(hook.Command, "; exec "+hook.CommandWindows) {
					t.Errorf("%s runs %q on Windows, and else %q", event, hook.CommandWindows, hook.Command)
				}
			}
		}
	}
}
