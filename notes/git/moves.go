package git

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// Move is an entry of HEAD's reflog.
type Move struct {
	Commit    string
	Action    string // such as "commit (amend): Fix it"
	Committer string // "Name <email>"
	Committed time.Time
	// Stamp is the author, their date and the subject, which a rebase or cherry-pick keeps.
	Stamp string
}

// Moves lists where HEAD has been, newest first. Without a reflog it gives
// just where HEAD is, with no Action.
func (r *Repo) Moves(ctx context.Context) ([]Move, error) {
	log := func(options ...string) (string, error) {
		const format = "--format=%H%x00%gs%x00%cn <%ce>%x00%ct%x00%ae %at %s"
		return r.ask(ctx, append(append([]string{"log", "--no-show-signature", format}, options...), "HEAD", "--")...)
	}
	out, err := log("--walk-reflogs", "--max-count=1000")
	if err == nil && out == "" {
		out, err = log("--max-count=1")
	}
	var moves []Move
	for _, line := range split(out, "\n") {
		if fields := strings.Split(line, "\x00"); len(fields) == 5 {
			seconds, _ := strconv.ParseInt(fields[3], 10, 64)
			moves = append(moves, Move{Commit: fields[0], Action: fields[1], Committer: fields[2], Committed: time.Unix(seconds, 0), Stamp: fields[4]})
		}
	}
	return moves, err
}

// Holders lists the branches, remote-tracking branches and tags that contain the commit.
func (r *Repo) Holders(ctx context.Context, commit string) ([]string, error) {
	out, err := r.ask(ctx, "for-each-ref", "--format=%(refname)", "--contains", commit, "refs/heads", "refs/remotes", "refs/tags")
	return split(out, "\n"), err
}
