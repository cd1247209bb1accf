package git

import (
	"context"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

// HooksDir is where git looks for this work tree's hooks.
func (r *Repo) HooksDir(ctx context.Context) (string, error) {
	out, err := r.ask(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	return strings.TrimSuffix(out, "\n"), err
}

// IsTracked reports whether the index has a path, given from the top of the work tree.
func (r *Repo) IsTracked(ctx context.Context, path string) (bool, error) {
	out, err := r.ask(ctx, "ls-files", "--", ":(top,literal)"+path)
	return out != "", err
}

// IsIgnored reports whether git would ignore a file at an absolute path in the work tree.
func (r *Repo) IsIgnored(ctx context.Context, path string) (bool, error) {
	_, err := r.ask(ctx, "check-ignore", "--quiet", "--", path)
	if proc.Status(err) == 1 {
		return false, nil
	}
	return err == nil, err
}

// AddConfig adds one value of a key to the repository's own configuration.
func (r *Repo) AddConfig(ctx context.Context, setting Setting) error {
	_, err := r.ask(ctx, "config", "--local", "--add", "--", setting.Key, setting.Value)
	return err
}

// RemoveConfig removes one value of a key from the repository's own configuration, if it is there.
func (r *Repo) RemoveConfig(ctx context.Context, setting Setting) error {
	const notSet = 5
	_, err := r.ask(ctx, "config", "--local", "--fixed-value", "--unset-all", "--", setting.Key, setting.Value)
	if proc.Status(err) == notSet {
		return nil
	}
	return err
}

// Version is git's version, such as "2.39.5". It needs no repository.
func Version(ctx context.Context) (string, error) {
	out, err := here().ask(ctx, "version")
	return strings.TrimSpace(strings.TrimPrefix(out, "git version ")), err
}

// UserConfig is the configuration that holds outside any repository.
func UserConfig(ctx context.Context) (Config, error) { return here().readConfig(ctx) }
