package git

import (
	"context"
	"strings"
)

// Pager returns the shell command that git would page with, or "" for none.
// Git has already turned --no-pager and pager.twoengines into GIT_PAGER.
func Pager(ctx context.Context) (string, error) {
	out, err := here().ask(ctx, "var", "GIT_PAGER")
	if pager := strings.TrimSpace(out); err == nil && pager != "cat" {
		return pager, nil
	}
	return "", err
}
