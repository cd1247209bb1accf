package console

import (
	"bytes"
	"context"
	"os"
	"time"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/proc"
)

// A person may leave a page open for as long as they like.
const pagerDeadline = 365 * 24 * time.Hour

// The statuses with which a shell says that it could not start a program.
const cannotExecute, notFound = 126, 127

// Page shows what write prints to Out: through git's pager on a terminal, else
// as it comes. How the pager ends is no result of ours.
func (c *Console) Page(ctx context.Context, write func()) {
	pager := ""
	if c.pageable {
		pager, _ = git.Pager(ctx) // with git unusable, the text still matters
	}
	if pager == "" {
		write()
		return
	}
	var text bytes.Buffer
	screen := c.Out.W
	c.Out.W = &text
	write()
	c.Out.W = screen
	if text.Len() == 0 {
		return
	}

	cmd := proc.Shell(pager, "", pagerDeadline)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Mode = bytes.NewReader(text.Bytes()), screen, c.Err.W, proc.Foreground
	cmd.Env = append([]string{"LESS=FRX", "LV=-c"}, os.Environ()...) // git's defaults; the last value wins
	// Ctrl-C belongs to the pager, where it ends a search.
	status := proc.Status(proc.Run(context.WithoutCancel(ctx), cmd))
	if status < 0 || status == cannotExecute || status == notFound {
		_, _ = text.WriteTo(screen)
	}
}
