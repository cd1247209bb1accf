package material

import (
	"context"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/patch"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/verdict/record"
)

// How much is shown of files that only the history keeps.
const (
	maxRemovedFile  = 8 << 10
	maxRemovedTotal = 64 << 10
	headerBytes     = 300
)

// commits is what a range brings besides its diff.
type commits struct {
	messages []prompt.Message // oldest first
	// removed has the content that one commit writes to a file that a later one removes.
	removed []git.Change
}

func (r *Reader) commits(ctx context.Context, base, tip string) (commits, error) {
	messages, err := r.repo.Messages(ctx, git.Between(tip, base)...)
	if err != nil {
		return commits{}, err
	}
	var result commits
	var ids []string
	for _, message := range slices.Backward(messages) {
		ids = append(ids, message.Commit)
		result.messages = append(result.messages, prompt.Message{ID: record.Short(message.Commit), Text: message.Text})
	}
	if len(ids) > 1 {
		result.removed, err = r.findRemoved(ctx, ids, base, tip)
	}
	return result, err
}

func (r *Reader) findRemoved(ctx context.Context, ids []string, base, tip string) ([]git.Change, error) {
	changes, err := r.repo.CommitChanges(ctx, ids)
	if err != nil {
		return nil, err
	}
	deleted := map[string]bool{}
	for _, c := range changes {
		deleted[c.Path] = deleted[c.Path] || c.New.ID == ""
	}
	// Content that the base or the tip has under any of these names was only moved.
	known := map[string]bool{"": true}
	files := newFiles(r.repo.Repo)
	for path := range deleted {
		last := files.at(tip, path)
		known[files.at(base, path).ID], known[last.ID] = true, true
		deleted[path] = deleted[path] || last.ID == "" // a merge can drop a file without a trace
	}
	var removed []git.Change
	for _, c := range changes {
		if deleted[c.Path] && !known[c.New.ID] && c.New.Mode != filemode.Submodule {
			c.Old = git.Content{}
			removed = append(removed, c)
		}
	}
	return removed, files.err
}

// addRemoved shows the small ones among the removed files, and names the others.
func (r *Reader) addRemoved(ctx context.Context, diff *patch.Patch, removed []git.Change) error {
	room := int64(maxRemovedTotal)
	for _, c := range removed {
		if r.excluded(c.Path) {
			diff.Excluded = append(diff.Excluded, c.Path)
			continue
		}
		found, err := r.repo.Lookup(c.New.ID)
		if err != nil {
			return err
		}
		size := found[0].Size + headerBytes
		if found[0].Size > maxRemovedFile || size > room {
			diff.Removed = append(diff.Removed, c.Path)
			continue
		}
		room -= size
		content, err := r.read(ctx, []git.Change{c}, maxRemovedTotal)
		if err != nil {
			return err
		}
		if len(content.Binary) > 0 {
			content.Binary, content.Removed = nil, content.Binary
		}
		for i := range content.Files {
			content.Files[i].Change = patch.Removed
		}
		diff.Append(content, "Commit "+record.Short(c.Commit)+" writes this and a later one removes it. It stays in the history")
	}
	diff.Sort()
	return nil
}
