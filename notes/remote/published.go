package remote

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/git-twoengines/notes/git"
)

// published answers which commits a remote has or is receiving.
type published struct {
	repo      *git.Repo
	refs      map[string]string // the remote's refs, as far as this clone has their commits
	receiving []string
	earlier   []string // its tips at the last exchange

	fresh  map[string]git.Dated // the commits that are new since; nil until asked for
	byTree map[string][]git.Dated
}

func (p *published) tips() []string {
	return slices.AppendSeq(slices.Clone(p.receiving), maps.Values(p.refs))
}

// lastKnown returns the peer's refs as this clone last saw them.
func (p peer) lastKnown(since *syncCursor, local []git.Ref) map[string]string {
	refs := map[string]string{}
	if since != nil {
		maps.Copy(refs, since.Refs)
	}
	if p.name == "" {
		return refs
	}
	for _, spec := range p.repo.Config.FetchRefspecs(p.name) {
		for _, ref := range local {
			if source, ok := spec.Source(ref.Name); ok && ref.Target == "" && ref.Name != p.tracking {
				refs[source] = ref.ID
			}
		}
	}
	return refs
}

// confirmed returns what the peer says it has. For a ref that has moved on to
// a commit this clone lacks, it gives where that ref was last seen.
func (p peer) confirmed(ctx context.Context, advertised, lastKnown map[string]string) (map[string]string, error) {
	var unknown []string
	for name, id := range advertised {
		if lastKnown[name] != id {
			unknown = append(unknown, id)
		}
	}
	present, err := p.repo.Present(ctx, unknown)
	if err != nil {
		return nil, err
	}
	refs := map[string]string{}
	for name, id := range advertised {
		if _, ok := present[id]; ok {
			refs[name] = id
		} else if lastKnown[name] != "" {
			refs[name] = lastKnown[name]
		}
	}
	// In a shallow clone a tip may not reach the commits that came before it.
	if p.repo.Shallow && p.name != "" && len(lastKnown) > 0 {
		former, err := p.repo.PreviousRemoteTips(ctx, p.name, Shown(p.url))
		for _, id := range former {
			refs[id] = id
		}
		return refs, err
	}
	return refs, nil
}

// shallowEdge changes whenever a shallow clone is deepened.
func shallowEdge(repo *git.Repo) string {
	edge, _ := os.ReadFile(filepath.Join(repo.CommonDir, "shallow")) // a full clone has none
	return digest(string(edge))
}

func (p *published) loadFresh(ctx context.Context) (err error) {
	if p.fresh != nil {
		return nil
	}
	earlier := map[string]bool{}
	for _, id := range p.earlier {
		earlier[id] = true
	}
	moved := slices.DeleteFunc(p.tips(), func(id string) bool { return earlier[id] })
	if p.fresh, err = p.repo.Since(ctx, moved, p.earlier); err != nil {
		return err
	}
	p.byTree = map[string][]git.Dated{}
	for _, commit := range p.fresh {
		p.byTree[commit.Tree] = append(p.byTree[commit.Tree], commit)
	}
	return nil
}

// among returns those of commits that are published.
func (p *published) among(ctx context.Context, commits []string) (map[string]bool, error) {
	tips := p.tips()
	has := map[string]bool{}
	for _, id := range slices.AppendSeq(tips, maps.Keys(p.fresh)) {
		has[id] = true
	}
	present, err := p.repo.Present(ctx, slices.DeleteFunc(commits, func(id string) bool { return has[id] }))
	if err != nil {
		return nil, err
	}
	private, err := p.repo.Unreached(ctx, slices.Collect(maps.Keys(present)), tips)
	for id := range present {
		has[id] = !private[id]
	}
	return has, err
}

// succeeded reports whether an unpublished commit has been published in all
// but name: amended or squashed into a twin with the same tree. A private
// commit that merely came back to content that was out already has not.
func (p *published) succeeded(ctx context.Context, commit, tree string) (bool, error) {
	if err := p.loadFresh(ctx); err != nil || len(p.byTree[tree]) == 0 {
		return false, err
	}
	present, err := p.repo.Present(ctx, []string{commit})
	if err != nil {
		return false, err
	}
	arriving, err := p.repo.Since(ctx, p.receiving, slices.Collect(maps.Values(p.refs)))
	if err != nil {
		return false, err
	}
	private, inClone := present[commit]
	for _, twin := range p.byTree[tree] {
		if arriving[twin.ID] != twin && (!inClone || twin.Time < private.Time) {
			continue
		}
		if !inClone {
			commit = twin.ID // the nearest thing to its history
		}
		cameBack, err := p.hadBefore(ctx, commit, tree)
		return !cameBack && err == nil, err
	}
	return false, nil
}

// hadBefore reports whether a published ancestor of commit has the tree.
func (p *published) hadBefore(ctx context.Context, commit, tree string) (bool, error) {
	history, err := p.repo.Since(ctx, []string{commit}, nil)
	if err != nil {
		return false, err
	}
	maps.DeleteFunc(history, func(id string, ancestor git.Dated) bool { return id == commit || ancestor.Tree != tree })
	public, err := p.among(ctx, slices.Collect(maps.Keys(history)))
	return slices.ContainsFunc(slices.Collect(maps.Keys(history)), func(id string) bool { return public[id] }), err
}
