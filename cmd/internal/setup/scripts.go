package setup

import _ "embed"

// Hook is our part of a git hook: shell lines that go first in it, and leave
// its arguments and stdin to the rest.
type Hook struct {
	Name   string
	Script string
}

var (
	//go:embed hooks/pre-push.sh
	prePush string
	//go:embed hooks/reference-transaction.sh
	referenceTransaction string
)

// SharingHooks sends evidence ahead of a push, and takes in what a fetch brings.
func SharingHooks() []Hook {
	return []Hook{{Name: "pre-push", Script: prePush}, {Name: "reference-transaction", Script: referenceTransaction}}
}

const (
	blockStart = "# >>> git twoengines init; git twoengines uninit removes it\n"
	blockEnd   = "# <<< git twoengines\n"
	shebang    = "#!/bin/sh\n"
)

func (h Hook) block() string { return blockStart + h.Script + blockEnd }

// call is the command's end, by which a hook that calls us is known.
func (h Hook) call() string { return "twoengines git-hook " + h.Name }

// Line is what to put in a hook that someone else manages.
func (h Hook) Line() string {
	return `if command -v git-twoengines >/dev/null; then git ` + h.call() + ` "$@"; fi`
}
