package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/runner/scratch"
)

// cleanUpScript removes a folder once its stdin closes, which happens however we
// die. It waits for the engine to be stopped first.
const cleanUpScript = `trap '' HUP INT; read -r _; rm -rf -- "$0"; sleep 1; rm -rf -- "$0"`

// scratchDir makes a private folder for a call of at most timeout. The folder
// may hold tokens, so it is removed even if we are killed before remove runs.
func scratchDir(ctx context.Context, timeout time.Duration) (dir string, remove func(), err error) {
	dir, release, err := scratch.Dir()
	if err != nil {
		return "", nil, err
	}
	stopCleaner, err := startCleaner(ctx, dir, timeout)
	if err != nil {
		release()
		return "", nil, fmt.Errorf("start bash to watch over %s: %w", dir, err)
	}
	return dir, func() {
		release()
		stopCleaner()
	}, nil
}

func startCleaner(ctx context.Context, dir string, timeout time.Duration) (stopCleaner func(), err error) {
	stdin, keepOpen, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	child, err := proc.Start(ctx, proc.Cmd{
		Name: proc.Bash(), Args: []string{"-c", cleanUpScript, dir}, Dir: filepath.Dir(dir),
		Stdin: stdin, Timeout: timeout + 2*probeTimeout, Mode: proc.Brief,
	})
	if err != nil {
		cancel()
		_ = keepOpen.Close()
		return nil, err
	}
	return func() {
		cancel()
		_ = child.Wait()
		_ = keepOpen.Close()
	}, nil
}
