package git

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

// Dated is a commit with its tree and its committer's time.
type Dated struct {
	ID, Tree string
	Time     int64
}

// walk runs rev-list over any number of ids. It passes over those that this
// clone lacks, and a partial clone does not go and fetch them.
func (r *Repo) walk(ctx context.Context, from, not []string, options ...string) ([]string, error) {
	if len(from) == 0 {
		return nil, nil
	}
	out, err := r.run(ctx, call{
		args:   slices.Concat([]string{"rev-list", "--ignore-missing", "--missing=allow-any"}, options, []string{"--stdin"}),
		config: []string{"core.warnAmbiguousRefs=false"}, stdin: Selection{Heads: from, Not: not}.input(), mode: proc.Brief,
	})
	return split(out, "\n"), err
}

func (r *Repo) dated(ctx context.Context, from, not []string, options ...string) (map[string]Dated, error) {
	lines, err := r.walk(ctx, from, not, append(options, "--no-commit-header", "--format=%H %T %ct")...)
	commits := make(map[string]Dated, len(lines))
	for _, line := range lines {
		id, rest, _ := strings.Cut(line, " ")
		tree, stamp, _ := strings.Cut(rest, " ")
		time, _ := strconv.ParseInt(stamp, 10, 64) // git too reads a broken date as zero
		commits[id] = Dated{ID: id, Tree: tree, Time: time}
	}
	return commits, err
}

// Present returns, by id, the commits among ids that this clone has.
func (r *Repo) Present(ctx context.Context, ids []string) (map[string]Dated, error) {
	return r.dated(ctx, ids, nil, "--no-walk=unsorted")
}

// Since returns, by id, the commits that tips reach and earlier do not. Where
// clocks disagreed it may add some that both reach.
func (r *Repo) Since(ctx context.Context, tips, earlier []string) (map[string]Dated, error) {
	return r.dated(ctx, tips, earlier)
}

// Unreached returns those of commits, which must be present, that no tip reaches.
func (r *Repo) Unreached(ctx context.Context, commits, tips []string) (map[string]bool, error) {
	lines, err := r.walk(ctx, commits, tips, "--boundary")
	if err != nil || len(lines) == 0 {
		return nil, err
	}
	unreached := map[string]bool{}
	var forks []string
	for _, line := range lines {
		if fork, ok := strings.CutPrefix(line, "-"); ok {
			forks = append(forks, fork)
		} else {
			unreached[line] = true
		}
	}
	// Git gives up that walk by date, too early where clocks disagreed. The walk from the other end cannot miss.
	reached, err := r.walk(ctx, tips, forks)
	for _, id := range reached {
		delete(unreached, id)
	}
	return unreached, err
}
