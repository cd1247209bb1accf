// Package loop decides when a review's findings send a builder back, and when
// they are only context. It never decides whether a commit may merge.
package loop

import (
	"fmt"
	"strings"
)

// Mode is how hard a session's reviews push back.
type Mode string

// The modes. The zero Mode is one that nobody has chosen.
const (
	Strict Mode = "strict"
	Advise Mode = "advise"
	Off    Mode = "off"
)

// ParseMode reads a mode, or one of git's words for true and false.
func ParseMode(text string) (Mode, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "strict", "true", "on", "yes", "1":
		return Strict, nil
	case "advise":
		return Advise, nil
	case "off", "false", "no", "0", "":
		return Off, nil
	}
	return Off, fmt.Errorf("%q is not a challenger mode: choose strict, advise or off", text)
}

// On reports whether the mode has anything reviewed.
func (m Mode) On() bool { return m == Strict || m == Advise }

// The caps that keep two engines from arguing for ever.
const (
	MaxRounds = 8 // for one commit and its fixes
	MaxStops  = 5 // for one session
)

// Step is what happens to the builder.
type Step int

// The steps.
const (
	Proceed   Step = iota // nothing blocks
	Inform                // the findings are context
	SendBack              // the builder must deal with them
	RoundsOut             // context, because the commit's rounds are used up
	StopsOut              // context, because the session's blocked stops are used up
	Disputed              // context, because the builder's replies were heard and only a person can settle the rest
)

// State is where a session stands after a review.
type State struct {
	Mode     Mode
	Blocking int // open findings that block the merge
	Upheld   int // those of them that stand after a reply
	Round    int // of this commit, from 1
	Stops    int // how often the session was kept from stopping
}

// Next says what follows a review, or the builder's attempt to stop after one.
func (s State) Next() Step {
	switch {
	case s.Blocking == 0 || !s.Mode.On():
		return Proceed
	case s.Mode == Advise:
		return Inform
	case s.Upheld == s.Blocking:
		return Disputed
	case s.Round > MaxRounds:
		return RoundsOut
	case s.Stops >= MaxStops:
		return StopsOut
	}
	return SendBack
}

// NextRound numbers the review of a new commit. open says whether the last one
// left findings, amended whether the new commit takes its place.
func NextRound(last int, open, amended bool) int {
	if open && (amended || last <= MaxRounds) {
		return last + 1
	}
	return 1
}
