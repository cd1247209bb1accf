package testenv

import (
	"os"
	"path/filepath"
	"strings"
)

// goFlag adds to GOFLAGS. An unset variable stays unset, and the flag goes into
// a copy of go's settings file: many Makefiles pass $(GOFLAGS) to go build,
// which refuses the flags of go test on its command line.
func goFlag(flag string) change {
	return func(e *environment) error {
		if e.get("GOFLAGS") != "" {
			return addWord("GOFLAGS", flag)(e)
		}
		settings := goSettings(e.vars)
		path, err := e.write("goenv", settings+"\nGOFLAGS="+strings.TrimSpace(goFlagsIn(settings)+" "+flag)+"\n")
		e.set("GOENV", path)
		return err
	}
}

// goSettings returns the text of the file that go env -w writes.
func goSettings(env []string) string {
	path := lookUp(env, "GOENV")
	if path == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return ""
		}
		path = filepath.Join(config, "go", "env")
	}
	if path == "off" {
		return ""
	}
	text, _ := os.ReadFile(path) // go too does without one that it cannot read
	return string(text)
}

func goFlagsIn(settings string) string { return lookUp(strings.Split(settings, "\n"), "GOFLAGS") }
