package git

import (
	"errors"
	"strings"
)

// IsNoRepository reports whether err is git saying that we are outside any repository.
func IsNoRepository(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && strings.Contains(failure.Stderr, "not a git repository (or any")
}
