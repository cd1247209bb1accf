package remote

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"example.com/git-twoengines/notes/git"
)

// published answers which commits a remote has, and which it is receiving.
type published struct {
	repo      *git.Repo
	tips      []string // of the remote's refs, as far as this clone has their commits
	receiving []string
	earlier   []string          // its tips at the last exchange
	replaced  map[string]string // for each tip that it is receiving, what that ref held then

	// These are nil until asked for.
	fresh    map[string]git.Dated // what it has gained since the last exchange
	incoming map[string]git.Dated // what it is receiving and does not have
	byTree   map[string]string    // a commit of either kind for each of their trees
}

func newPublished(repo *git.Repo, since *syncCursor, tips []string, receiving map[string]string) *published {
	p := &published{repo: repo, tips: tips, receiving: values(receiving), replaced: map[string]string{}}
	if since == nil {
		return p
	}
	p.earlier = values(since.Refs)
	for ref, tip := range receiving {
		p.replaced[tip] = cmp.Or(since.Refs[ref], p.replaced[tip])
	}
	return p
}

func values(refs map[string]string) []string { return slices.Collect(maps.Values(refs)) }

// without returns those of ids that are not among others.
func without(ids, others []string) []string {
	skip := make(map[string]bool, len(others))
	for _, id := range others {
		skip[id] = true
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return skip[id] })
}

func (p *published) arriving(ctx context.Context) (_ map[string]git.Dated, err error) {
	if p.incoming == nil {
		p.incoming, err = p.repo.Since(ctx, without(p.receiving, p.tips), p.tips)
	}
	return p.incoming, err
}

// addedSince lists the commits that the remote is receiving, then those it has gained since the last exchange.
func (p *published) addedSince(ctx context.Context) ([]git.Dated, error) {
	incoming, err := p.arriving(ctx)
	if err == nil && p.fresh == nil {
		p.fresh, err = p.repo.Since(ctx, without(p.tips, p.earlier), p.earlier)
	}
	return slices.AppendSeq(slices.Collect(maps.Values(incoming)), maps.Values(p.fresh)), err
}

// among returns those of commits that the remote has.
func (p *published) among(ctx context.Context, commits []string) (map[string]bool, error) {
	has := map[string]bool{}
	for _, id := range slices.AppendSeq(slices.Clone(p.tips), maps.Keys(p.fresh)) {
		has[id] = true
	}
	present, err := p.repo.Present(ctx, slices.DeleteFunc(commits, func(id string) bool { return has[id] }))
	if err != nil {
		return nil, err
	}
	private, err := p.repo.Unreached(ctx, slices.Collect(maps.Keys(present)), p.tips)
	for id := range present {
		has[id] = !private[id]
	}
	return has, err
}

// withTree returns a commit with the tree that is new to the remote, or "", and whether it is there yet.
func (p *published) withTree(ctx context.Context, tree string) (commit string, arrived bool, _ error) {
	if p.byTree == nil {
		added, err := p.addedSince(ctx)
		if err != nil {
			return "", false, err
		}
		p.byTree = make(map[string]string, len(added))
		for _, commit := range added {
			p.byTree[commit.Tree] = commit.ID
		}
	}
	commit = p.byTree[tree]
	_, arrived = p.fresh[commit]
	return commit, arrived, nil
}
