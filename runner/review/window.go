package review

import (
	"cmp"
	"context"
	"errors"

	"example.com/git-twoengines/runner/engine"
	"example.com/git-twoengines/runner/prompt"
)

// Fit sizes the prompts for the smallest context window among the reviewers.
func Fit(prompts prompt.Set, reviewers []Reviewer) (prompt.Set, error) {
	smallest := 0
	for _, reviewer := range reviewers {
		size := cmp.Or(reviewer.PromptBytes, prompt.DefaultMaxBytes)
		smallest = min(cmp.Or(smallest, size), size)
	}
	if smallest == prompt.DefaultMaxBytes {
		smallest = 0 // as the prompts were built, and as a dry run shows them
	}
	return prompts.Resize(smallest)
}

// reviewInPieces reviews a part, and halves it as often as a model's window
// overflows. An attempt that overflowed stays in the list: it was paid for, and
// what the other reviewer found in it stands.
func (r *run) reviewInPieces(ctx context.Context, part prompt.Part) ([][]exchange, error) {
	attempts := [][]exchange{make([]exchange, len(r.Reviewers))}
	err := r.reviewPart(ctx, part, attempts[0])
	if _, tooLong := errors.AsType[*engine.TooLongError](err); !tooLong {
		return attempts, err
	}
	for _, piece := range part.Halve() {
		var more [][]exchange
		more, err = r.reviewInPieces(ctx, piece)
		attempts = append(attempts, more...)
		if err != nil {
			break
		}
	}
	return attempts, err
}
