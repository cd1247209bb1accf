package checkout

import (
	"path/filepath"
	"slices"
	"strings"

	format "github.com/go-git/go-git/v5/plumbing/format/config"

	"example.com/git-twoengines/notes/git"
)

// privateConfig is the user's configuration for the repository, so that filters
// and commits work as they do there, but with no hooks and no way to push.
func (s source) privateConfig(gitDir string) git.Config {
	var config, all git.Config
	conditional := false
	for _, setting := range s.Settings {
		all = append(all, setting.Setting)
		// Git reads the system's and the user's files anyway, but a condition in them may not hold in the cache folder.
		conditional = conditional || strings.HasPrefix(setting.Key, "includeif.")
		ownFile := setting.Scope == "local" || setting.Scope == "worktree"
		if (ownFile || conditional && setting.File != "") && isCopied(setting.Key) {
			config = append(config, setting.Setting)
		}
		// Set only where it must be: pre-commit and lefthook refuse to install under it.
		if setting.Key == "core.hookspath" && !ownFile {
			config = append(config, git.Setting{Key: setting.Key, Value: filepath.Join(gitDir, "hooks")})
		}
	}
	set := func(key, value string) { config = append(config, git.Setting{Key: key, Value: value}) }
	for _, setting := range all {
		hook, isEvent := strings.CutSuffix(setting.Key, ".event")
		if isEvent && strings.HasPrefix(hook, "hook.") {
			set(hook+".enabled", "false")
		}
	}
	// A push from here would pass by the guard and by Git LFS.
	for _, remote := range all.Remotes() {
		set("remote."+remote+".pushurl", filepath.Join(gitDir, "a private checkout does not push"))
	}
	if slices.ContainsFunc(config, func(s git.Setting) bool { return strings.HasPrefix(s.Key, "extensions.") }) {
		set("core.repositoryformatversion", "1")
	} else {
		set("core.repositoryformatversion", "0")
	}
	set("lfs.storage", git.LFSStorage(all, s.commonDir))
	for _, key := range []string{
		"core.bare", "core.sparsecheckout", "core.fsmonitor", "core.ignorestat", "core.splitindex",
		"submodule.recurse", "maintenance.auto",
	} {
		set(key, "false")
	}
	set("core.trustctime", "true")
	set("core.checkstat", "default")
	set("gc.auto", "0")
	return config
}

func isCopied(key string) bool {
	section, _, name := splitKey(key)
	switch section {
	case "include", "includeif", "hook":
		return false
	case "extensions": // the others describe how refs and work trees are stored
		return name == "objectformat" || name == "partialclone"
	case "core":
		return name != "worktree" && name != "hookspath"
	case "remote":
		return name != "pushurl"
	}
	return true
}

func splitKey(key string) (section, subsection, name string) {
	section, name, _ = strings.Cut(key, ".")
	last := strings.LastIndexByte(name, '.')
	return section, name[:max(last, 0)], name[last+1:]
}

func encodeConfig(config git.Config) (string, error) {
	file := format.New()
	for _, setting := range config {
		section, subsection, name := splitKey(setting.Key)
		file.AddOption(section, subsection, name, setting.Value)
	}
	var text strings.Builder
	err := format.NewEncoder(&text).Encode(file)
	return text.String(), err
}
