package engine

import "time"

// TooLongError means that the prompt did not fit the model's context window.
// A shorter prompt may succeed.
type TooLongError struct {
	// Compacted is true if the CLI began to replace the prompt with a summary.
	// Otherwise the CLI or the provider refused the prompt.
	Compacted bool
}

func (e *TooLongError) Error() string {
	if e.Compacted {
		return "the model's context window filled up, and the CLI would have gone on with only a summary of the change"
	}
	return "the prompt does not fit the model's context window"
}

// QuotaError means that a plan's limit is reached or an account has no credit.
type QuotaError struct {
	Resets time.Time // zero if the CLI does not say
}

func (e *QuotaError) Error() string {
	if e.Resets.IsZero() {
		return "the quota is used up"
	}
	return "the quota is used up until " + e.Resets.Local().Format("Mon 2 Jan 15:04 MST")
}
