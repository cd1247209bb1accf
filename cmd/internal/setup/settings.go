package setup

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/notes/remote"
	"example.com/git-twoengines/verdict/display"
)

// ShareKey switches the hooks' sharing on. A hooks folder may serve clones that never asked for it.
const ShareKey = remote.ShareKey

// sharingSettings is the configuration of a clone that shares evidence.
func sharingSettings(config git.Config) []git.Setting {
	settings := []git.Setting{{Key: ShareKey, Value: "true"}, notes.ShowSummaries()}
	for _, name := range config.Remotes() {
		settings = append(settings, git.Setting{Key: "remote." + name + ".fetch", Value: remote.Refspec(name)})
	}
	return settings
}

func isOurRefspec(value string) bool {
	tracking, ours := strings.CutPrefix(value, "+"+notes.Ref+"*:")
	return ours && notes.IsTrackingRef(strings.TrimSuffix(tracking, "*"))
}

// configEdit is the configuration file around our changes. Git does not put
// every byte back when it removes a setting.
type configEdit struct{ Before, After []byte }

func configPath(repo *git.Repo) string { return filepath.Join(repo.CommonDir, "config") }

// isSet reports whether a setting is in force. Of our own switches only the last value is.
func isSet(config git.Config, setting git.Setting) bool {
	if strings.HasPrefix(setting.Key, "twoengines.") {
		return config.Get(setting.Key) == setting.Value
	}
	return slices.Contains(config, setting)
}

func (p *Plan) addSettings(settings []git.Setting) {
	for _, setting := range settings {
		if isSet(p.repo.Config, setting) {
			continue
		}
		p.add(func(ctx context.Context, m *manifest) error {
			err := p.editConfig(m, func() error { return p.repo.AddConfig(ctx, setting) })
			m.Settings = append(m.Settings, setting)
			return err
		}, "add to git config: %s = %s", setting.Key, display.Clip(setting.Value, 100, "..."))
	}
}

// dropFullRecords plans to take back the setting by which the first release had git log show whole records.
func (p *Plan) dropFullRecords() {
	old := git.Setting{Key: notes.ShowSummaries().Key, Value: notes.Ref + "*"}
	if !slices.Contains(p.done.Settings, old) || !slices.Contains(p.repo.Config, old) {
		return
	}
	p.add(func(ctx context.Context, m *manifest) error {
		m.Settings = slices.DeleteFunc(m.Settings, func(s git.Setting) bool { return s == old })
		return p.editConfig(m, func() error { return p.repo.RemoveConfig(ctx, old) })
	}, "remove from git config: %s = %s; git log --notes=twoengines still shows whole records", old.Key, old.Value)
}

// editConfig makes a change, and notes the file's bytes for uninit.
func (p *Plan) editConfig(m *manifest, change func() error) error {
	before, err := os.ReadFile(configPath(p.repo))
	if err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	switch {
	case len(m.Settings) == 0:
		m.Config = &configEdit{Before: before}
	case m.Config == nil || !bytes.Equal(m.Config.After, before):
		m.Config = nil // someone else's change lies between ours
		return nil
	}
	m.Config.After, err = os.ReadFile(configPath(p.repo))
	return err
}

func (p *Plan) removeSettings(done manifest) {
	if len(done.Settings) == 0 {
		return
	}
	var present []git.Setting
	var keys []string
	for _, setting := range done.Settings {
		// A refspec goes along when its remote is renamed.
		at := slices.IndexFunc(p.repo.Config, func(s git.Setting) bool {
			return s == setting || s.Value == setting.Value && isOurRefspec(s.Value)
		})
		value := p.repo.Config.Get(setting.Key)
		if at >= 0 {
			present = append(present, p.repo.Config[at])
			keys = append(keys, p.repo.Config[at].Key)
		} else if value != "" && !isOurRefspec(setting.Value) {
			p.notef("Kept git config %s = %s, which was edited since init.", setting.Key, value)
		}
	}
	p.add(func(ctx context.Context, m *manifest) error {
		m.Settings, m.Config = nil, nil
		if restored, err := done.Config.undo(configPath(p.repo)); restored || err != nil {
			return err
		}
		for _, setting := range slices.Backward(present) {
			if err := p.repo.RemoveConfig(ctx, setting); err != nil {
				return err
			}
		}
		return nil
	}, "remove from git config what init added: %s", strings.Join(keys, ", "))
}

// undo puts the earlier bytes back if nothing else has changed, under git's own lock.
func (e *configEdit) undo(path string) (restored bool, _ error) {
	info, err := os.Lstat(path)
	if e == nil || err != nil || !info.Mode().IsRegular() {
		return false, err
	}
	lock, err := os.OpenFile(path+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode())
	if err != nil {
		return false, err
	}
	_, err = lock.Write(e.Before)
	now, readErr := os.ReadFile(path)
	if err := errors.Join(err, readErr, lock.Chmod(info.Mode()), lock.Close()); err != nil || !bytes.Equal(now, e.After) {
		return false, errors.Join(err, os.Remove(lock.Name()))
	}
	return true, os.Rename(lock.Name(), path)
}
