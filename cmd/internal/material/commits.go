package material

import (
	"context"
	"slices"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/prompt"
	"example.com/git-twoengines/verdict/record"
)

// commits is what a range brings besides its diff.
type commits struct {
	messages []prompt.Message // oldest first
	removed  []removedText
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
