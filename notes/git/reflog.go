package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Move is an entry of a reflog.
type Move struct {
	Commit    string
	Action    string // such as "commit (amend): Fix it"
	Committer string // "Name <email>"
	Committed time.Time
	// Stamp is the author, their date and the subject, which a rebase or cherry-pick keeps.
	Stamp string
}

func (m Move) switched() bool { return strings.HasPrefix(m.Action, "checkout: ") }

// Moves lists where HEAD has been, newest first. Without a reflog it gives
// just where HEAD is, with no Action.
func (r *Repo) Moves(ctx context.Context) ([]Move, error) {
	moves, err := r.reflog(ctx, "HEAD", 1000)
	if err == nil && len(moves) == 0 {
		return r.logMoves(ctx, "--max-count=1", "HEAD")
	}
	return moves, err
}

func (r *Repo) reflog(ctx context.Context, ref string, most int) ([]Move, error) {
	return r.logMoves(ctx, "--walk-reflogs", "--max-count="+strconv.Itoa(most), ref)
}

func (r *Repo) logMoves(ctx context.Context, args ...string) ([]Move, error) {
	const format = "--format=%H%x00%gs%x00%cn <%ce>%x00%ct%x00%ae %at %s"
	out, err := r.ask(ctx, slices.Concat([]string{"log", "--no-show-signature", format}, args, []string{"--"})...)
	var moves []Move
	for _, line := range split(out, "\n") {
		if fields := strings.Split(line, "\x00"); len(fields) == 5 {
			seconds, _ := strconv.ParseInt(fields[3], 10, 64)
			moves = append(moves, Move{Commit: fields[0], Action: fields[1], Committer: fields[2], Committed: time.Unix(seconds, 0), Stamp: fields[4]})
		}
	}
	return moves, err
}

const formerSteps = 100

// PreviousTips lists the commits that the work on a ref went through, newest first.
// For a branch that was started on a commit, it goes on with how HEAD came by
// that commit, so that a new name does not cut the story short.
func (r *Repo) PreviousTips(ctx context.Context, ref string, landed func(id string) bool) ([]string, error) {
	steps, err := r.reflog(ctx, ref, formerSteps)
	if err != nil || len(steps) == 0 {
		return nil, err
	}
	if first := steps[len(steps)-1]; strings.HasPrefix(first.Action, "branch: Created") && r.Head.Commit != "" {
		head, err := r.reflog(ctx, "HEAD", formerSteps)
		if err != nil {
			return nil, err
		}
		if made := slices.IndexFunc(head, func(s Move) bool { return s.Commit == first.Commit && !s.switched() }); made >= 0 {
			steps = append(steps, head[made+1:]...)
		}
	}
	var ids []string
	for _, s := range steps {
		// A squash or rebase passes through a landed commit on its way.
		passing := strings.HasPrefix(s.Action, "reset: ") || strings.Contains(s.Action, " (start): ")
		if !passing || !landed(s.Commit) {
			ids = append(ids, s.Commit)
		}
		if s.switched() {
			break // what lies before is other work
		}
	}
	return ids, nil
}

// TipsSinceReset lists where the ref has pointed since it was last reset.
func (r *Repo) TipsSinceReset(ctx context.Context, ref string) ([]string, error) {
	steps, err := r.reflog(ctx, ref, formerSteps)
	var ids []string
	for _, s := range steps {
		ids = append(ids, s.Commit)
		if strings.HasPrefix(s.Action, "reset: ") || strings.HasPrefix(s.Action, "branch: Reset") {
			break
		}
	}
	return ids, err
}

// PreviousRemoteTips lists where the remote-tracking branches of a remote have pointed,
// and what was checked out by a clone of it, which logs nothing for them.
func (r *Repo) PreviousRemoteTips(ctx context.Context, remote, url string) ([]string, error) {
	out, err := r.ask(ctx, "log", "--walk-reflogs", "--no-show-signature", "--ignore-missing", "--format=%H %gD%x00%gs", "--glob="+TrackingRef(remote, "*"), "HEAD", "--")
	var ids []string
	for _, line := range split(out, "\n") {
		id, entry, _ := strings.Cut(line, " ")
		if strings.HasPrefix(entry, TrackingRef(remote, "")) || strings.HasSuffix(entry, "\x00clone: from "+url) {
			ids = append(ids, id)
		}
	}
	return ids, err
}
