package pipeline

import (
	"errors"

	"example.com/git-twoengines/cmd/internal/workspace"
)

// commandError is a setup command that failed, or a command that lacked a program.
type commandError struct{ error }

func (e commandError) Unwrap() error { return e.error }

// GaveNoResult reports whether the project's own commands kept a run from giving a result, as a commit's files can make them do.
func GaveNoResult(err error) bool {
	_, failed := errors.AsType[commandError](err)
	return failed || errors.Is(err, workspace.ErrVoid)
}
