package testcount

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
)

// customCount adds up the lines that the user's own expression matches.
type customCount struct {
	pattern *regexp.Regexp
	tests   int
	// notNumber is the first text in group 1 that was no count.
	notNumber string
}

func newCustomCount(expression string) (*customCount, error) {
	// Bash takes \< and \> for the edges of a word; Go would take them literally.
	pattern, err := regexp.Compile(strings.NewReplacer(`\\`, `\\`, `\<`, `\b`, `\>`, `\b`).Replace(expression))
	if err != nil {
		return nil, fmt.Errorf("count-re %q: %w: use an extended regular expression such as '^passed ([0-9]+)'", expression, err)
	}
	pattern.Longest() // as POSIX does
	return &customCount{pattern: pattern}, nil
}

func (c *customCount) read(line []byte) {
	if bytes.IndexByte(line, '\r') >= 0 {
		line = bytes.ReplaceAll(line, []byte("\r"), nil)
	}
	groups := c.pattern.FindSubmatch(line)
	if groups == nil {
		return
	}
	n := 1
	if len(groups) > 1 && len(groups[1]) > 0 {
		var rest []byte
		n, rest = number(bytes.TrimSpace(groups[1]))
		if len(rest) > 0 && c.notNumber == "" {
			c.notNumber = string(groups[1])
		}
	}
	c.tests = min(c.tests+n, maxCount)
}
