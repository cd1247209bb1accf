package proc

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"reflect"
	"runtime"
	"time"
)

// maxPipe is the most that a pipe can hold.
const maxPipe = 1 << 20

// relay carries a child's output to a writer. The copying in os/exec will not
// do: at its WaitDelay it drops what a slow writer has not taken yet.
type relay struct {
	readEnd, writeEnd *os.File
	done              chan error
}

type relays []*relay

// relayOutput gives cmd a pipe in place of each writer that is not a file.
func relayOutput(cmd *exec.Cmd) (relays, error) {
	var all relays
	shared := cmd.Stdout != nil && reflect.ValueOf(cmd.Stdout).Comparable() && cmd.Stdout == cmd.Stderr
	for _, stream := range []*io.Writer{&cmd.Stdout, &cmd.Stderr} {
		if _, file := (*stream).(*os.File); file || *stream == nil {
			continue
		}
		readEnd, writeEnd, err := os.Pipe()
		if err != nil {
			return all, err
		}
		r, to := &relay{readEnd, writeEnd, make(chan error, 1)}, *stream
		go func() { r.done <- r.copy(to) }()
		all, *stream = append(all, r), writeEnd
		if shared {
			cmd.Stderr = writeEnd
		}
	}
	return all, nil
}

func (r *relay) copy(to io.Writer) error {
	defer r.readEnd.Close()
	_, err := io.Copy(to, r.readEnd)
	switch {
	case errors.Is(err, os.ErrClosed) && runtime.GOOS == "windows": // by finish
		return nil
	case errors.Is(err, os.ErrDeadlineExceeded):
		// The child is gone, so all that it wrote is in the pipe.
		_ = r.readEnd.SetReadDeadline(time.Now().Add(grace / 10))
		rest, _ := io.ReadAll(io.LimitReader(r.readEnd, maxPipe))
		_, err = to.Write(rest)
	}
	return err
}

// started lets go of the ends that are now the child's.
func (all relays) started() {
	for _, r := range all {
		_ = r.writeEnd.Close()
	}
}

// finish delivers the rest of the output of a child that has ended.
func (all relays) finish() (err error) {
	for _, r := range all {
		if errors.Is(r.readEnd.SetReadDeadline(time.Now().Add(grace)), os.ErrNoDeadline) { // Windows
			defer time.AfterFunc(grace, func() { _ = r.readEnd.Close() }).Stop()
		}
	}
	for _, r := range all {
		err = errors.Join(err, <-r.done)
	}
	return err
}
