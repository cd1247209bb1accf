package hook

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/notes/git"
)

// window is the time in which HEAD may have moved on the builder's account.
type window struct {
	start   headSnapshot
	command headSnapshot // when a command of the builder's began, if an event told of it
	guess   int          // with no start, the most commits to go back
}

// windowSince says what to look at. Events get lost, so that is everything since
// HEAD was last seen in this turn, and not only what a known command did.
func (c *call) windowSince(p *place, before tree, now headSnapshot) (w window, found bool) {
	if before.known() && !before.Left {
		w.start = before.headSnapshot
		if before.Earlier.known() {
			w.start = before.Earlier
		}
		if len(before.Running) > 0 {
			w.command = before.headSnapshot
		}
		if now.differs(w.start) {
			return w, true
		} else if !before.Late || c.Name != stop {
			return w, false
		}
	}
	if c.Name == stop {
		return window{guess: 1}, !before.Left && before.Work.Commit == ""
	}
	// The command went somewhere that was not foreseen, or made this work tree.
	const recent = 10 * time.Minute
	_, grew := p.LogEnd()
	w.guess = len(c.script.commits())
	return w, w.guess > 0 && (grew.IsZero() || time.Since(grew) < recent)
}

// movesSince counts the moves that followed a headSnapshot, or is -1 if they do not reach back to it.
func (p *place) movesSince(s headSnapshot, moves []git.Move) int {
	if !s.known() {
		return 0
	}
	if s.Head == "" && s.Log == 0 {
		return len(moves)
	}
	if n := min(p.MovesSince(s.Log), len(moves)); s.Head == "" || n < len(moves) && moves[n].Commit == s.Head {
		return n
	}
	return slices.IndexFunc(moves, func(m git.Move) bool { return m.Commit == s.Head })
}

// shows reports whether the event's own git commit made a move: it gave that
// subject, or printed that id.
func (c *call) shows(move git.Move) bool {
	_, subject, _ := strings.Cut(move.Action, ": ")
	return slices.ContainsFunc(c.script.commits(), func(call gitCall) bool {
		return printedCommit(c.Response, move.Commit) || subject != "" && slices.ContainsFunc(call.args, func(arg string) bool {
			return firstLine(strings.TrimPrefix(arg, "--message=")) == subject
		})
	})
}

// printedCommit looks for git commit's "[branch 1234abc] Subject".
func printedCommit(output []byte, id string) bool {
	const shortest = 7
	for n := shortest; n <= len(id) && bytes.Contains(output, []byte(" "+id[:n])); n++ {
		if bytes.Contains(output, []byte(" "+id[:n]+"] ")) {
			return true
		}
	}
	return false
}

func (s script) commits() (calls []gitCall) {
	for _, words := range s.commands {
		if call := parseGit(words); call.is("commit") {
			calls = append(calls, call)
		}
	}
	return calls
}
