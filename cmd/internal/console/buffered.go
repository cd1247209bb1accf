package console

import (
	"bufio"

	"example.com/git-twoengines/cmd/internal/report"
)

// Buffered is Out for output of many lines. It holds back about a screen at
// most; call flush when done.
func (c *Console) Buffered() (out report.Printer, flush func() error) {
	buffer := bufio.NewWriter(c.Out.W)
	out = c.Out
	out.W = buffer
	return out, buffer.Flush
}
