package engine

import (
	"context"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

// builtIns lists the engines that need no setting up, in the order that help shows them.
func builtIns() []builtIn {
	return []builtIn{
		claudeCLI(),
		codexCLI(),
		geminiCLI(),
		copilotCLI(),
	}
}

// builtIn is all that the program knows about one agent CLI.
type builtIn struct {
	name       string // also the name of its program
	npmPackage string
	minVersion string
	maker      string // of its models, unless a model's name says otherwise
	// rank orders the engines that review when the user names none, from 1. Zero leaves it out.
	rank int

	// addresses are those of its commits and trailers. One that starts with * matches by its end.
	addresses []string
	// inShell reports whether this agent started us.
	inShell func(getenv func(string) string) bool
	// startedHook reports whether the agent itself, not a command in its shell,
	// started us. It is nil for an agent whose hooks lack the marks of its shell.
	startedHook func() bool
	// planInTranscript is true if only the session's transcript tells a hook of an approved plan.
	planInTranscript bool
	// powerShellTool is the tool whose commands are PowerShell on Windows, if its name does not say so.
	powerShellTool   string
	sessionVariables []string // hold the id of the agent's session
	shellVariables   []string // the other variables that tie a child to that session

	// model returns the model that will answer, or "". chosen is our own setting.
	model func(chosen string) string
	// window is the model's context window in tokens, or zero if it is not known.
	window func(model string) int
	// check refuses settings that the CLI cannot keep to.
	check func(Config) error
	// prepare returns the confined command for one review, and what reads its output.
	prepare preparer
	// build is prepare for a turn as a builder. It is nil if the CLI cannot build while confined.
	build func(context.Context, call, Task) (proc.Cmd, transcript, error)
	// probes are what doctor checks besides the version.
	probes []probe
}

type preparer func(context.Context, call) (proc.Cmd, transcript, error)

func lookUp(name string) (builtIn, bool) {
	all := builtIns()
	i := slices.IndexFunc(all, func(b builtIn) bool { return b.name == name })
	if i < 0 {
		return builtIn{}, false
	}
	return all[i], true
}

func namesOf(all []builtIn, keep func(builtIn) bool) (names []string) {
	for _, b := range all {
		if keep(b) {
			names = append(names, b.name)
		}
	}
	return names
}

// Names lists the built-in engines.
func Names() []string { return namesOf(builtIns(), func(builtIn) bool { return true }) }

// Listed is Names for a message, with commas.
func Listed() string { return strings.Join(Names(), ", ") }

// IsBuiltIn reports whether an engine of that name needs no setting up.
func IsBuiltIn(name string) bool { return slices.Contains(Names(), name) }

// Defaults lists the engines that review when the user names none, best first.
func Defaults() []string {
	all := builtIns()
	slices.SortStableFunc(all, func(a, b builtIn) int { return a.rank - b.rank })
	return namesOf(all, func(b builtIn) bool { return b.rank > 0 })
}

// ByAddress returns the engine that commits under an e-mail address. A person
// can be called Claude, so the name beside the address says nothing.
func ByAddress(address string) (name string, found bool) {
	address = strings.ToLower(address)
	for _, b := range builtIns() {
		for _, known := range b.addresses {
			end, anyStart := strings.CutPrefix(known, "*")
			if address == known || anyStart && strings.HasSuffix(address, end) {
				return b.name, true
			}
		}
	}
	return "", false
}

// PlanInTranscript reports whether a hook of that agent must read the session's
// transcript to learn of an approved plan.
func PlanInTranscript(name string) bool {
	b, _ := lookUp(name)
	return b.planInTranscript
}

// IsPowerShell reports whether the commands of the agent's tool are PowerShell on that system.
func IsPowerShell(name, tool, goos string) bool {
	b, _ := lookUp(name)
	return tool == "PowerShell" || goos == "windows" && tool != "" && tool == b.powerShellTool
}

func (b builtIn) installCommand() string { return "npm install -g " + b.npmPackage + "@latest" }
