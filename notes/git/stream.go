package git

import (
	"bufio"
	"context"
	"errors"
	"os"
	"strings"
	"sync"

	"example.com/git-twoengines/runner/proc"
)

// stream is a running git command whose output is read as it comes.
type stream struct {
	pipe  *os.File
	lines *bufio.Reader
	// wait stops reading and returns git's last words. Their Err is nil if it succeeded.
	wait func() *Error
}

// startStream starts a command that may idle for long, as under a pager or through a review.
func (s site) startStream(ctx context.Context, c call) (*stream, error) {
	pipe, childOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childOut.Close()
	c.stdout, c.mode = childOut, proc.Brief
	stderr := &proc.Tail{Max: maxStderr}
	cmd := s.command(c)
	cmd.Stderr, cmd.Timeout = stderr, readerDeadline
	child, err := proc.Start(ctx, cmd)
	if err != nil {
		return nil, errors.Join(err, pipe.Close())
	}
	return &stream{pipe: pipe, lines: bufio.NewReaderSize(pipe, 64<<10), wait: sync.OnceValue(func() *Error {
		_ = pipe.Close()
		err := child.Wait()
		return &Error{Command: c.args[0], Stderr: strings.TrimSpace(stderr.String()), Err: err}
	})}, nil
}
