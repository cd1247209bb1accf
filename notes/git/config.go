package git

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/proc"
)

// Config is git's configuration from every scope, in git's order.
type Config []Setting

// Setting is one configuration entry. Git gives its section and name in lower case.
type Setting struct {
	Key, Value string
}

func (s site) readConfig(ctx context.Context) (Config, error) {
	out, err := s.ask(ctx, "config", "--list", "-z")
	var config Config
	for _, entry := range split(out, "\x00") {
		config = append(config, parseSetting(entry))
	}
	return config, err
}

func parseSetting(entry string) Setting {
	key, value, hasValue := strings.Cut(entry, "\n")
	if !hasValue {
		value = "true"
	}
	return Setting{Key: key, Value: value}
}

// Get returns the last value of key, or "" if it has none.
func (c Config) Get(key string) string {
	if values := c.All(key); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// All returns every value of key.
func (c Config) All(key string) []string {
	var values []string
	for _, setting := range c {
		if setting.Key == key {
			values = append(values, setting.Value)
		}
	}
	return values
}

// Bool reads key as git reads a boolean.
func (c Config) Bool(key string, unset bool) (bool, error) {
	if len(c.All(key)) == 0 {
		return unset, nil
	}
	switch value := c.Get(key); strings.ToLower(value) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0", "":
		return false, nil
	default:
		return false, fmt.Errorf("git config %s is %q; set it to true or false", key, value)
	}
}

// SignsCommits reports whether commit.gpgSign is on.
func (c Config) SignsCommits() (bool, error) { return c.Bool("commit.gpgsign", false) }

// Remotes lists the configured remotes.
func (c Config) Remotes() []string {
	var names []string
	for _, setting := range c {
		rest, inSection := strings.CutPrefix(setting.Key, "remote.")
		name, isURL := strings.CutSuffix(rest, ".url")
		if inSection && isURL && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// RemoteOf returns the remote that branch follows, else origin, else the first
// remote, else "".
func (c Config) RemoteOf(branch string) string {
	remotes := c.Remotes()
	for _, name := range append([]string{c.Get("branch." + branch + ".remote"), "origin"}, remotes...) {
		if slices.Contains(remotes, name) {
			return name
		}
	}
	return ""
}

// SetConfig sets key in the repository's own configuration.
func (r *Repo) SetConfig(ctx context.Context, key, value string) error {
	_, err := r.ask(ctx, "config", "--local", "--", key, value)
	return err
}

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
	path = strings.TrimSuffix(out, "\x00")
	if filepath.IsAbs(path) {
		return path, nil
	}
	return filepath.Join(cmp.Or(r.Root, r.GitDir), path), nil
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

// UserConfig is the configuration that holds outside any repository.
func UserConfig(ctx context.Context) (Config, error) { return here().readConfig(ctx) }
