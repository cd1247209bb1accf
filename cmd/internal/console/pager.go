package console

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/proc"
)

// A person may leave a page open for as long as they like.
const pagerDeadline = 365 * 24 * time.Hour

// The statuses with which a shell says that it could not start a program.
const cannotExecute, notFound = 126, 127

var errPagerQuit = errors.New("the pager was quit")

// Page shows what write prints to Out, as it comes: through git's pager on a
// terminal, else directly. Once the pager is quit, writes fail so that write
// can stop, and that is no error. If it could not start, write runs again.
func (c *Console) Page(ctx context.Context, write func() error) error {
	pager := ""
	if c.pageable {
		pager, _ = git.Pager(ctx) // with git unusable, the text still matters
	}
	if pager == "" {
		return write()
	}

	screen := c.Out.W
	text, feed := io.Pipe()
	cmd := proc.Shell(pager, "", pagerDeadline)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Mode = text, screen, c.Err.W, proc.Foreground
	cmd.Env = append([]string{"LESS=FRX", "LV=-c"}, os.Environ()...) // git's defaults; the last value wins
	ended := make(chan int)
	go func() {
		// Ctrl-C belongs to the pager, where it ends a search.
		err := proc.Run(context.WithoutCancel(ctx), cmd)
		text.CloseWithError(errPagerQuit)
		ended <- proc.Status(err)
	}()
	c.Out.W = feed
	err := write()
	c.Out.W = screen
	feed.Close()

	switch status := <-ended; {
	case status < 0 || status == cannotExecute || status == notFound:
		return write()
	case errors.Is(err, errPagerQuit):
		return nil
	}
	return err
}
