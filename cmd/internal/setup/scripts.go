package setup

import (
	_ "embed"
	"strings"
)

// Hook is our part of a git hook: shell lines that go first in it, and leave
// its arguments and stdin to the rest.
type Hook struct {
	Name   string
	Script string
}

const (
	prePushName      = "pre-push"
	postCheckoutName = "post-checkout"
)

var (
	// idle tells, with shell builtins alone, that no ref is pushed and no evidence is due. For that it
	// reads the first line of the input, so twoengines_stdin gives the input back. It looks at /proc/$PPID
	// because Linux dates that at first sight, and the file "seen" must not be older.
	// It has no comments, since the fallback hook is stored as one line.
	//
	//go:embed hooks/idle.sh
	idle string
	//go:embed hooks/pre-push.sh
	prePush string
	//go:embed hooks/reference-transaction.sh
	referenceTransaction string
	//go:embed hooks/restore.sh
	restore string
	//go:embed hooks/post-checkout.sh
	postCheckout string
)

func prePushHook() Hook { return Hook{Name: prePushName, Script: idle + prePush} }

// isHuskys reports whether husky writes a hook of this name.
func (h Hook) isHuskys() bool { return h.Name == prePushName || h.Name == postCheckoutName }

// sharingHooks send evidence with a push, and take in what a fetch brings.
func sharingHooks() []Hook {
	return []Hook{prePushHook(), {Name: "reference-transaction", Script: restore + referenceTransaction}}
}

const (
	blockStart = "# >>> git twoengines init; git twoengines uninit removes it\n"
	blockEnd   = "# <<< git twoengines\n"
	shebang    = "#!/bin/sh\n"
)

// block is the text for a file. @SELF@ in the script runs that file again, as it was run.
func (h Hook) block(runner runner) string {
	self := `"$0"`
	if runner == byHusky {
		self = `sh -e "$0"`
	}
	return blockStart + strings.Replace(h.Script, "@SELF@", self, 1) + blockEnd
}

// call is the command's end, by which a hook that calls us is known.
func (h Hook) call() string { return "twoengines git-hook " + h.Name }

// line is what to put in a hook that someone else manages.
func (h Hook) line() string {
	return `if command -v git-twoengines >/dev/null; then git ` + h.call() + ` "$@"; fi`
}
