// Package history answers the verdict package's questions from a real
// repository, asking git each one once.
package history

import (
	"context"
	"maps"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/sign"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/record"
	"example.com/git-twoengines/verdict/work"
)

// History implements verdict.History. It is not safe for concurrent use.
type History struct {
	ctx  context.Context // the pure decision code has none to pass
	repo *git.Repo
	err  error

	store *notes.Store
	notes map[string]record.Note

	commits   map[string]verdict.Commit
	ranges    map[pair]verdict.Range
	ancestors map[pair]bool
	changes   map[pair][]git.FileChange
	edits     map[git.FileChange]work.Change
	messages  map[string]verdict.Message
	policies  map[string]rules // by commit
	ahead     []verdict.Commit // of the last range, those whose rules may be asked for next
	parsed    *parsedPolicies

	graph *graph // set during a Walk

	signers map[string]*sign.Signers // by their text
	seals   seals
}

type pair struct{ from, to string }

// New returns the history of repo with the evidence in store.
func New(ctx context.Context, repo *git.Repo, store *notes.Store) *History {
	h := &History{
		ctx: ctx, repo: repo, commits: map[string]verdict.Commit{}, ranges: map[pair]verdict.Range{},
		ancestors: map[pair]bool{}, changes: map[pair][]git.FileChange{},
		edits: map[git.FileChange]work.Change{}, messages: map[string]verdict.Message{}, policies: map[string]rules{},
		parsed: newParsedPolicies(repo), signers: map[string]*sign.Signers{},
	}
	h.Use(store)
	return h
}

// Use swaps in newer evidence. What is known of commits cannot change and is kept.
func (h *History) Use(store *notes.Store) {
	h.store, h.notes, h.seals = store, map[string]record.Note{}, seals{}
}

// Store is the evidence in use.
func (h *History) Store() *notes.Store { return h.store }

// Err returns the first failure.
func (h *History) Err() error { return h.err }

func remember[K comparable, V any](h *History, known map[K]V, key K, ask func() (V, error)) V {
	value, ok := known[key]
	if ok || h.err != nil {
		return value
	}
	value, err := ask()
	h.fail(err)
	known[key] = value
	return value
}

// Commit returns a commit's tree and parents.
func (h *History) Commit(id string) verdict.Commit {
	// Git hides the parents at the edge of a shallow clone.
	if at, ok := h.graph.position(id); ok && len(h.graph.commits[at].Parents) > 0 {
		return h.graph.commits[at]
	}
	return remember(h, h.commits, id, func() (verdict.Commit, error) { return h.repo.ReadCommit(id) })
}

// Notes returns the notes on the objects, among all others read so far.
func (h *History) Notes(objects ...string) map[string]record.Note {
	var unread []string
	for _, object := range objects {
		if _, read := h.notes[object]; !read {
			unread = append(unread, object)
		}
	}
	if len(unread) > 0 && h.err == nil {
		var found map[string]record.Note
		found, h.err = h.store.Read(unread...)
		for _, object := range unread {
			h.notes[object] = found[object]
		}
	}
	return h.notes
}

// Copy returns a History with the same evidence, for another goroutine.
func (h *History) Copy() *History {
	other := New(h.ctx, h.repo, h.store)
	other.err, other.parsed = h.err, h.parsed
	other.commits, other.ranges, other.policies = maps.Clone(h.commits), maps.Clone(h.ranges), maps.Clone(h.policies)
	other.notes = maps.Clone(h.notes)
	return other
}
