package git

import (
	"context"
	"slices"
	"strings"
)

// Former lists the commits that the work on a ref went through, newest first.
// For a branch that was started on a commit, it goes on with how HEAD came by
// that commit, so that a new name does not cut the story short.
func (r *Repo) Former(ctx context.Context, ref string, landed func(id string) bool) ([]string, error) {
	steps, err := r.reflog(ctx, ref)
	if err != nil || len(steps) == 0 {
		return nil, err
	}
	if first := steps[len(steps)-1]; strings.HasPrefix(first.action, "branch: Created") && r.Head.Commit != "" {
		head, err := r.reflog(ctx, "HEAD")
		if err != nil {
			return nil, err
		}
		if made := slices.IndexFunc(head, func(s step) bool { return s.id == first.id && !s.switched() }); made >= 0 {
			steps = append(steps, head[made+1:]...)
		}
	}
	var ids []string
	for _, s := range steps {
		// A squash or rebase passes through a landed commit on its way.
		passing := strings.HasPrefix(s.action, "reset: ") || strings.Contains(s.action, " (start): ")
		if !passing || !landed(s.id) {
			ids = append(ids, s.id)
		}
		if s.switched() {
			break // what lies before is other work
		}
	}
	return ids, nil
}

type step struct{ id, action string }

func (s step) switched() bool { return strings.HasPrefix(s.action, "checkout: ") }

func (r *Repo) reflog(ctx context.Context, ref string) ([]step, error) {
	out, err := r.ask(ctx, "log", "--walk-reflogs", "--max-count=100", "--no-show-signature", "--format=%H %gs", ref, "--")
	var steps []step
	for _, line := range split(out, "\n") {
		id, action, _ := strings.Cut(line, " ")
		steps = append(steps, step{id, action})
	}
	return steps, err
}
