package history

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/policy"
)

// rules is a commit's policy, nil if it has none, and the signers file that it names.
type rules struct {
	policy  *policy.File
	signers string
}

// Policy returns the policy file of a commit; "" has none.
func (h *History) Policy(commit string) policy.File {
	if file := h.rulesOf(commit).policy; file != nil {
		return *file
	}
	return policy.File{}
}

// Signers returns the text of the signers file that the commit's policy names.
func (h *History) Signers(commit string) string { return h.rulesOf(commit).signers }

func (h *History) rulesOf(commit string) rules {
	if known, ok := h.policies[commit]; ok || commit == "" || h.err != nil {
		return known
	}
	// A decision asks about every commit of its range in turn, so the next ones are read along.
	wanted := []verdict.Commit{{ID: commit, Tree: commit + "^{tree}"}}
	if at := slices.IndexFunc(h.ahead[:min(len(h.ahead), largestPage)], func(c verdict.Commit) bool { return c.ID == commit }); at >= 0 {
		end := min(at+largestPage, len(h.ahead))
		wanted, h.ahead = h.ahead[at:end], h.ahead[end:]
	}
	found, err := h.parsed.of(wanted)
	h.fail(err)
	maps.Copy(h.policies, found)
	return found[commit]
}

// parsedPolicies reads each version of the policy and the signers once. It is safe for concurrent use.
type parsedPolicies struct {
	repo    *git.Repo
	mu      sync.Mutex
	byText  map[string]*policy.File
	blobs   map[string]string
	entries map[pair]git.Entry // by folder's tree and name
}

func newParsedPolicies(repo *git.Repo) *parsedPolicies {
	return &parsedPolicies{repo: repo, byText: map[string]*policy.File{}, blobs: map[string]string{}, entries: map[pair]git.Entry{}}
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
		if found[commit.ID], err = p.parse(commit.ID, trees[i]); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (p *parsedPolicies) parse(commit string, top git.Tree) (r rules, err error) {
	text, found, err := p.read(commit, top, policy.FileName)
	if !found {
		return r, err
	}
	r.policy = p.byText[text]
	if r.policy == nil {
		file := policy.Parse([]byte(text))
		r.policy, p.byText[text] = &file, &file
	}
	if signers := r.policy.Signing.Signers; signers != "" {
		r.signers, _, err = p.read(commit, top, path.Clean(signers))
	}
	return r, err
}

// read is Repo.ReadFile for a file that most commits leave alone: it asks git only about what is new.
func (p *parsedPolicies) read(commit string, top git.Tree, file string) (text string, found bool, _ error) {
	names := strings.Split(file, "/")
	entry := top.Find(names[0])
	for _, name := range names[1:] {
		if !entry.IsDir() {
			return "", false, nil
		}
		place := pair{entry.ID, name}
		if _, known := p.entries[place]; !known {
			trees, err := p.repo.Trees(entry.ID)
			if err != nil {
				return "", false, err
			}
			p.entries[place] = trees[0].Find(name)
		}
		entry = p.entries[place]
	}
	// What a link says depends on the rest of the commit.
	link := entry.Mode == filemode.Symlink
	if text, known := p.blobs[entry.ID]; known && !link || !entry.Mode.IsFile() {
		return text, entry.Mode.IsFile(), nil
	}
	data, found, err := p.repo.ReadFile(commit, file)
	if found && !link {
		p.blobs[entry.ID] = string(data)
	}
	return string(data), found, err
}
