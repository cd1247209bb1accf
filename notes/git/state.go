package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// StatePath names something in a clone's local, never shared state. It creates nothing.
func StatePath(commonDir string, names ...string) string {
	return filepath.Join(commonDir, "twoengines", filepath.Join(names...))
}

// TakeTurn waits for the lock on a file of local state, creating its folder
// first. The lock dies with the process.
func TakeTurn(ctx context.Context, path string) (unlock func(), _ error) {
	const retry = 2 * time.Millisecond
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil { // the umask decides
		return nil, NotWritable(err)
	}
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		if ctx.Err() != nil {
			return nil, fmt.Errorf("wait for the git twoengines that holds %s: %w", path, context.Cause(ctx))
		}
		return nil, NotWritable(err)
	}
	return func() { _ = lock.Close() }, nil
}
