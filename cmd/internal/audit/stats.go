package audit

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"example.com/git-twoengines/cmd/internal/stats"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
)

// Stats adds up what the gate caught and cost in the range, from since on.
func (s *Range) Stats(ctx context.Context, since time.Time) (stats.Stats, error) {
	counter := stats.NewCounter(s.gate.History())
	err := s.walk(true, func(commit git.Listed, j verdict.Judgement) error {
		counter.Add(commit.Commit, j)
		return s.checkEdge(commit)
	})
	if err != nil {
		return stats.Stats{}, err
	}
	result, err := counter.Stats(since, func(commits []string) ([]string, error) { return s.before(ctx, commits) })
	result.Repository, result.Branch, result.Range = s.repositoryName(), s.branchName(), s.name
	return result, err
}

// before picks the commits that the range starts after.
func (s *Range) before(ctx context.Context, commits []string) ([]string, error) {
	if len(s.selection.Not) == 0 {
		return nil, nil
	}
	present, err := s.gate.Repo().Present(ctx, commits)
	if err != nil {
		return nil, err
	}
	commits = slices.Collect(maps.Keys(present))
	unreached, err := s.gate.Repo().Unreached(ctx, commits, s.selection.Not)
	return slices.DeleteFunc(commits, func(commit string) bool { return unreached[commit] }), err
}

// repositoryName is the repository's path on its forge, or else the name of its folder.
func (s *Range) repositoryName() string {
	repo := s.gate.Repo()
	remote := cmp.Or(s.gate.Target().Remote, repo.Config.RemoteOf(""))
	endpoint, err := transport.NewEndpoint(repo.Config.Get("remote." + remote + ".url"))
	if err == nil && endpoint.Host != "" {
		name, _, _ := strings.Cut(endpoint.Path, "?") // a query may hold a token
		return strings.Trim(strings.TrimSuffix(path.Clean(name), ".git"), "/")
	}
	return filepath.Base(strings.TrimSuffix(repo.CommonDir, ".git"))
}

// branchName is the branch at which the range ends, or else the target.
func (s *Range) branchName() string {
	repo := s.gate.Repo()
	end := s.name
	if at := strings.LastIndex(end, ".."); at >= 0 {
		end = end[at+len(".."):]
	}
	for _, ref := range []string{git.BranchRef(end), "refs/remotes/" + end} {
		if commit, _ := repo.ResolveCommit(ref); commit != "" && !strings.ContainsAny(end, "~^@") {
			return strings.TrimPrefix(end, s.gate.Target().Remote+"/")
		}
	}
	if repo.Head.Branch != "" && slices.Contains(s.selection.Heads, repo.Head.Commit) {
		return repo.Head.Branch
	}
	return s.gate.Target().Branch
}
