package proc

import (
	"errors"
	"os"
)

// keepDescriptors has nothing to do: Go passes a child only the handles that it is given.
func keepDescriptors() {}

// OpenStderr is not possible on Windows.
func (Process) OpenStderr() (*os.File, error) { return nil, errors.ErrUnsupported }
