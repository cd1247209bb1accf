package remote

import (
	"context"
	"maps"
	"os"
	"path/filepath"

	"example.com/git-twoengines/notes/git"
)

// tracked returns the peer's refs as the remote-tracking branches among local have them.
func (p peer) tracked(local []git.Ref) map[string]string {
	refs := map[string]string{}
	if p.name == "" {
		return refs
	}
	for _, spec := range p.repo.Config.FetchRefspecs(p.name) {
		for _, ref := range local {
			source, ok := spec.Source(ref.Name)
			if ok && ref.Target == "" && ref.Name != p.tracking {
				refs[source] = ref.ID
			}
		}
	}
	return refs
}

// lastKnown returns the peer's refs as this clone last saw them.
func lastKnown(since *syncCursor, tracked map[string]string) map[string]string {
	if since == nil {
		return maps.Clone(tracked)
	}
	refs := differingRefs(tracked, since.Stale)
	for name, id := range since.Refs {
		if refs[name] == "" {
			refs[name] = id
		}
	}
	return refs
}

// differingRefs returns those of refs that others lacks or has at another id.
func differingRefs(refs, others map[string]string) map[string]string {
	differing := map[string]string{}
	for name, id := range refs {
		if others[name] != id {
			differing[name] = id
		}
	}
	return differing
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
