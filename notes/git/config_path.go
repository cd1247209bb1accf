package git

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
)

// ConfigPath returns the absolute path that a setting names, or "" if it is not
// set. As for git, "~" is a home folder and a relative path starts at the top.
func (r *Repo) ConfigPath(ctx context.Context, key string) (string, error) {
	path := r.Config.Get(key)
	if path == "" || filepath.IsAbs(path) {
		return path, nil
	}
	out, err := r.ask(ctx, "config", "--type=path", "-z", "--get", key)
	if err != nil {
		return "", err
	}
	if path = strings.TrimSuffix(out, "\x00"); filepath.IsAbs(path) {
		return path, nil
	}
	return filepath.Join(cmp.Or(r.Root, r.GitDir), path), nil
}
