package notes

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/state"
)

// Ready finds out before costly work whether Append could store its result.
func Ready(ctx context.Context, repo *git.Repo) error {
	if err := repo.ProbeWrite(Ref); err != nil {
		return err
	}
	if _, err := state.Dir(repo.CommonDir, "locks"); err != nil || repo.LockOn(Ref) == "" {
		return err
	}
	// Once our own writers are out of the way, a lock should not last.
	unlock, err := Lock(ctx, repo, "notes")
	if err != nil {
		return err
	}
	defer unlock()
	_, err = backoff.Retry(ctx, func() (done struct{}, _ error) {
		lock := repo.LockOn(Ref)
		if lock != "" {
			return done, git.Locked(lock)
		}
		return done, nil
	}, backoff.WithBackOff(backoff.NewConstantBackOff(10*time.Millisecond)), backoff.WithMaxElapsedTime(time.Second))
	return err
}
