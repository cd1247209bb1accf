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
		found, err := h.parsed.of([]verdict.Commit{{ID: commit, Tree: commit + "^{tree}"}})
		return found[commit].policy, err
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
	texts  map[string]string // of signers files, by blob
}

// rules is what a commit's top folder says about judging.
type rules struct {
	policy  *policy.File // nil if there is none
	signers string       // empty unless the policy names a plain file in that folder
}

// of returns the rules of each commit by its id.
func (p *parsedPolicies) of(commits []verdict.Commit) (map[string]rules, error) {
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
	found := make(map[string]rules, len(commits))
	for i, commit := range commits {
		var r rules
		r.policy, err = p.parse(commit.ID, trees[i].Find(policy.FileName))
		if r.policy != nil && r.policy.Signing.Signers != "" {
			r.signers, err = p.text(trees[i].Find(r.policy.Signing.Signers))
		}
		if err != nil {
			return nil, err
		}
		found[commit.ID] = r
	}
	return found, nil
}

func (p *parsedPolicies) text(entry git.Entry) (string, error) {
	text, read := p.texts[entry.ID]
	if read || !entry.Mode.IsRegular() {
		return text, nil
	}
	blobs, err := p.repo.Read(entry.ID)
	if err != nil {
		return "", err
	}
	p.texts[entry.ID] = string(blobs[0].Data)
	return p.texts[entry.ID], nil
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
