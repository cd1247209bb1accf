package engine

import (
	"os"
	"slices"

	"example.com/git-twoengines/runner/proc"
)

// ReviewerEnv is set to 1 for every engine, so that our agent hooks stay quiet
// inside a reviewer.
const ReviewerEnv = "TWOENGINES_REVIEWER"

// Calling returns the agents whose shell we run in. There are several when one
// agent started another.
func Calling(getenv func(string) string) []string {
	return namesOf(builtIns(), func(b builtIn) bool { return b.inShell(getenv) })
}

// InAgentShell reports whether a builder or a reviewer, not a person, started us.
func InAgentShell() bool { return len(Calling(os.Getenv)) > 0 || os.Getenv(ReviewerEnv) != "" }

// StartedAsHook reports whether the environment fits a hook that the named agent
// started itself, and not a command in any agent's shell.
func StartedAsHook(name string) bool {
	return !slices.ContainsFunc(builtIns(), func(b builtIn) bool {
		ownHook := b.name == name && b.startedHook != nil && b.startedHook()
		return b.inShell(os.Getenv) && !ownHook
	})
}

// CallingSessions returns the ids that the session of the calling agent may have.
func CallingSessions() (ids []string) {
	for _, b := range builtIns() {
		for _, variable := range b.sessionVariables {
			ids = append(ids, os.Getenv(variable))
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// WithoutCaller returns env without what would tie a child to the session of
// the agent that called us.
func WithoutCaller(env []string) []string {
	var variables []string
	for _, b := range builtIns() {
		variables = slices.Concat(variables, b.sessionVariables, b.shellVariables)
	}
	return proc.Without(env, variables...)
}

func reviewerEnviron(extra ...string) []string {
	return append(append(WithoutCaller(proc.Environ()), ReviewerEnv+"=1", "GIT_OPTIONAL_LOCKS=0"), extra...)
}
