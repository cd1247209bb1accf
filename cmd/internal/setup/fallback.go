package setup

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
)

// The fallback is a pre-push hook in git's configuration, which no hook manager
// rewrites. It acts only where no hook file calls us. A file stays the first
// choice: an older git in an editor may use the same clone, and only a file runs
// after the user's own hooks.
const fallbackSection = "hook.twoengines."

//go:embed hooks/fallback.sh
var fallbackScript string

// fallbackSettings has the command first, since git dies on an event without one.
func fallbackSettings() []git.Setting {
	return []git.Setting{
		{Key: fallbackSection + "command", Value: strings.Join(strings.Fields(idle+fallbackScript), " ")},
		{Key: fallbackSection + "event", Value: prePushName},
	}
}

func hasFallback(config git.Config) bool {
	return !slices.ContainsFunc(fallbackSettings(), func(s git.Setting) bool { return !slices.Contains(config, s) })
}

// canFallBack reports whether this git would run the fallback for a hook.
func (p installer) canFallBack(ctx context.Context, hook Hook) bool {
	if enabled, _ := p.repo.Config.Bool(fallbackSection+"enabled", true); !enabled || hook.Name != prePushName {
		return false
	}
	if p.gitVersion == "" {
		p.gitVersion, _ = git.Version(ctx) // an unknown version counts as old
	}
	return git.AtLeast(p.gitVersion, 2, 54)
}

// addFallback plans the fallback where git has such hooks. Unasked, it comes only with other changes or when it is needed.
func (p installer) addFallback(ctx context.Context, hook Hook, needed bool) (added bool) {
	if p.opts.unasked && !needed && len(p.Changes) == 0 || !p.canFallBack(ctx, hook) {
		return false
	}
	p.addSettings(fallbackSettings())
	return true
}

// NeedsFallback reports whether hooks are on, and no hook file will tell us of a push.
func NeedsFallback(ctx context.Context, repo *git.Repo) (bool, error) {
	place, err := locate(ctx, repo, prePushHook())
	return !place.switchedOff() && !place.callsUs(), err
}
