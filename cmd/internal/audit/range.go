// Package audit reads evidence back: for a branch (status), and for a range of
// commits (log, audit, report). It decides nothing itself and writes no evidence.
package audit

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/console"
	"example.com/git-twoengines/cmd/internal/gate"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
)

// Range is a range of commits, set against the target as it is today.
type Range struct {
	gate      *gate.Gate
	name      string
	selection git.Selection

	sinceAdoption bool // nobody named the range, so an empty one is no mistake
}

// Open resolves the range, written as for git log; none means HEAD's history.
// An empty into means the usual target. Call Close when done.
func Open(ctx context.Context, ui *console.Console, into string, revs []string) (*Range, error) {
	g, err := gate.Open(ctx, ui, gate.Request{Into: into, Isolated: true, AnyHead: len(revs) > 0})
	if err != nil {
		return nil, err
	}
	s := &Range{gate: g, name: "HEAD", selection: git.Selection{Heads: []string{g.Commit()}}}
	if len(revs) == 0 {
		return s, nil
	}
	s.name = strings.Join(revs, " ")
	if s.selection, err = g.Repo().Select(ctx, revs...); err != nil {
		g.Close()
		next := "Name a range as for git log, such as origin/main..HEAD, and fetch what it names"
		if strings.Contains(err.Error(), "is ambiguous") {
			next = "Give the full name, such as refs/heads/<name> or refs/remotes/<name>"
		} else if g.Repo().Shallow {
			next += "; this clone is shallow: git fetch --unshallow"
		}
		return nil, hint.Errorf("cannot read the range %s: %w", s.name, err).Next("%s", next)
	}
	return s, nil
}

// Gate is the checked-out commit and the target that the range is set against.
func (s *Range) Gate() *gate.Gate { return s.gate }

// Close ends the range's git processes.
func (s *Range) Close() { s.gate.Close() }

// errEnough ends a walk early without a failure.
var errEnough = errors.New("enough commits")

// walk judges the commits of the range, children before parents. It also goes
// through what has landed since, where a landing may vouch for some of them.
func (s *Range) walk(brief bool, visit func(git.Listed, verdict.Judgement) error) error {
	// A walk keeps little and discards much, so the collector would run every few
	// pages. Memory that is never touched raises its threshold and takes no RAM.
	const headroom = 16 << 20
	ballast := make([]byte, headroom)
	defer runtime.KeepAlive(ballast)

	today, listed := s.gate.Question(), s.selection
	today.Tip, today.Local = s.gate.Target().Tip(), s.gate.Target().Local
	if today.Tip != "" {
		listed.Heads = slices.Concat(listed.Heads, []string{today.Tip})
	}
	audit := verdict.NewAudit(s.gate.History(), today)
	audit.Brief = brief
	wanted := map[string]bool{}
	for _, head := range s.selection.Heads {
		wanted[head] = true
	}
	for commit := range s.gate.History().Walk(listed) {
		judgement, err := audit.Judge(commit.Commit)
		if err == nil && wanted[commit.ID] {
			delete(wanted, commit.ID)
			for _, parent := range commit.Parents {
				wanted[parent] = true
			}
			err = visit(commit, judgement)
		}
		if errors.Is(err, errEnough) {
			break
		} else if err != nil {
			return err
		}
	}
	return s.gate.History().Err()
}

// Log passes on each commit as soon as it is judged, up to limit if that is above zero.
func (s *Range) Log(limit int, write func(Entry) error) error {
	return s.walk(false, func(commit git.Listed, j verdict.Judgement) error {
		err := write(NewEntry(commit.ID, commit.Subject, j))
		limit--
		if limit == 0 && err == nil {
			return errEnough
		}
		return err
	})
}
