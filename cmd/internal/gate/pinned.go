package gate

import (
	"context"

	"example.com/git-twoengines/cmd/internal/console"
)

// OpenAt opens the commit that the request named earlier, by that name unless the branch has moved since.
func OpenAt(ctx context.Context, ui *console.Console, req Request, commit string) (*Gate, error) {
	g, err := Open(ctx, ui, req)
	if err != nil || g.Commit() == commit {
		return g, err
	}
	g.Close()
	req.Rev = commit
	return Open(ctx, ui, req)
}
