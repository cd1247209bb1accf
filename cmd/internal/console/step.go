package console

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"example.com/git-twoengines/verdict/display"
)

const (
	redrawEvery = 100 * time.Millisecond
	// A pipe hears from a long step now and then, so that it does not look hung.
	heartbeat = 20 * time.Second
	// For a terminal that does not tell its size.
	defaultColumns = 80
)

// Step is a piece of slow work: one live line on a terminal, plain lines in a pipe.
type Step struct {
	name     string
	began    time.Time
	activity atomic.Pointer[string]
	console  *Console
	stop     chan struct{}
	stopped  chan struct{}
}

// Start announces a step. Call Done when it ends.
func (c *Console) Start(name, what string) *Step {
	s := &Step{name: name, began: time.Now(), console: c, stop: make(chan struct{}), stopped: make(chan struct{})}
	s.Update(what)
	every, tick := heartbeat, func() { c.Notef("%s", s.line()) }
	if c.live == nil {
		c.Notef("%s: %s", name, strings.Join(strings.Fields(what), " "))
	} else {
		c.live.aside(func() { c.live.steps = append(c.live.steps, s) })
		every, tick = redrawEvery, func() { c.live.aside(func() {}) }
	}
	go func() {
		defer close(s.stopped)
		ticker := time.NewTicker(every)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				tick()
			case <-s.stop:
				return
			}
		}
	}()
	return s
}

// Update says what the step is doing now.
func (s *Step) Update(activity string) {
	activity = strings.Join(strings.Fields(activity), " ") // a tab or line break would be shown as an escape
	if activity != "" {
		s.activity.Store(&activity)
	}
}

// Done takes the step off the screen.
func (s *Step) Done() {
	close(s.stop)
	<-s.stopped
	if l := s.console.live; l != nil {
		l.aside(func() { l.steps = slices.DeleteFunc(l.steps, func(other *Step) bool { return other == s }) })
	}
}

// Print writes a result while steps may still be on the screen.
func (c *Console) Print(write func()) { c.live.aside(write) }

func (s *Step) line() string {
	return fmt.Sprintf("%s: %s, %s", s.name, time.Since(s.began).Truncate(time.Second), *s.activity.Load())
}

// live keeps one line for each running step at the foot of a terminal.
type live struct {
	file  *os.File
	mu    sync.Mutex
	steps []*Step
	drawn int
}

// aside clears the live lines, lets do write or change them, and draws them again.
func (l *live) aside(do func()) {
	if l == nil {
		do()
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.drawn > 0 {
		_, _ = fmt.Fprintf(l.file, "\x1b[%dF\x1b[J", l.drawn)
	}
	do()
	shown, columns := l.steps, defaultColumns
	if width, height, err := term.GetSize(int(l.file.Fd())); err == nil && height > 1 {
		shown, columns = shown[:min(len(shown), height-1)], width
	}
	var lines strings.Builder
	for _, step := range shown {
		// With wrapping off, a line of wide characters still takes one row.
		fmt.Fprintf(&lines, "\x1b[?7l%.*s\x1b[?7h\n", columns, display.Line(step.line()))
	}
	_, _ = l.file.WriteString(lines.String())
	l.drawn = len(shown)
}
