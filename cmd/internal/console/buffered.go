package console

import (
	"bufio"
)

// Buffered is Out for output of many lines. It holds back about a screen at
// most; call flush when done.
func (c *Console) Buffered() (out Printer, flush func() error) {
	buffer := bufio.NewWriter(c.Out.W)
	out = c.Out
	out.W = buffer
	return out, buffer.Flush
}
