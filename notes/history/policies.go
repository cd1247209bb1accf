package history

import (
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
)

// Policy returns the policy file of a commit; "" has none.
func (h *History) Policy(commit string) policy.File {
	if commit == "" {
		return policy.File{}
	}
	file := remember(h, h.policies, commit, func() (*policy.File, error) {
		files, err := h.parsed.of([]verdict.Commit{{ID: commit, Tree: commit + "^{tree}"}})
		return files[commit], err
	})
	if file == nil {
		return policy.File{}
	}
	return *file
}

// parsedPolicies parses each version of the policy once. It is safe for concurrent use.
type parsedPolicies struct {
	repo   *git.Repo
	mu     sync.Mutex
	byBlob map[string]*policy.File
}

// of returns the policy of each commit by its id, nil where there is none.
func (p *parsedPolicies) of(commits []verdict.Commit) (map[string]*policy.File, error) {
	names := make([]string, len(commits))
	for i, commit := range commits {
		names[i] = commit.Tree
	}
	trees, err := p.repo.Trees(names...)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	files := make(map[string]*policy.File, len(commits))
	for i, commit := range commits {
		if files[commit.ID], err = p.parse(commit.ID, trees[i].Find(policy.FileName)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (p *parsedPolicies) parse(commit string, entry git.Entry) (*policy.File, error) {
	// What a link says depends on the rest of the commit.
	link := entry.Mode == filemode.Symlink
	if file := p.byBlob[entry.ID]; !entry.Mode.IsFile() {
		return nil, nil
	} else if file != nil && !link {
		return file, nil
	}
	data, found, err := p.repo.ReadFile(commit, policy.FileName)
	if !found {
		return nil, err
	}
	file := policy.Parse(data)
	if !link {
		p.byBlob[entry.ID] = &file
	}
	return &file, nil
}
