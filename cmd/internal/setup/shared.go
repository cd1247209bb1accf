package setup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/disk"
	"example.com/git-twoengines/verdict/display"
)

// use is one clone's reliance on a hook that others may run too. A folder beside
// the hook has a file for each, and the edit that the last to leave takes back.
type use struct{ Hook, Clone string }

const usePrefix = "clone-"

func usesDir(hook string) string {
	return filepath.Join(filepath.Dir(hook), ".twoengines-"+filepath.Base(hook))
}

func sharedEditPath(hook string) string { return filepath.Join(usesDir(hook), "edit.json") }

func (u use) path() string {
	return filepath.Join(usesDir(u.Hook), fmt.Sprintf("%s%.8x", usePrefix, sha256.Sum256([]byte(u.Clone))))
}

// addUse plans to list this clone beside a hook, after any change to the hook itself.
func (p *Plan) addUse(hook string, rewritten bool) {
	u := use{Hook: hook, Clone: p.repo.CommonDir}
	if disk.Exists(u.path()) && !rewritten {
		return
	}
	p.add(func(_ context.Context, m *manifest) error {
		if err := os.MkdirAll(usesDir(hook), 0o777); errors.Is(err, fs.ErrPermission) {
			return nil // an administrator's folder
		} else if err != nil {
			return err
		}
		if !slices.Contains(m.Uses, u) {
			m.Uses = append(m.Uses, u)
		}
		// The hooks folder may lie in some work tree.
		err := os.WriteFile(filepath.Join(usesDir(hook), ".gitignore"), []byte("*\n"), 0o666)
		return errors.Join(err, os.WriteFile(u.path(), []byte(u.Clone), 0o666), m.handOver(hook))
	}, "list this clone in %s, so that an uninit elsewhere keeps the hook", shown(p.repo, usesDir(hook)))
}

// handOver moves this clone's edit of a hook, if it has one, to where every clone finds it.
func (m *manifest) handOver(hook string) error {
	at := slices.IndexFunc(m.Hooks, func(e hookEdit) bool { return e.Path == hook })
	if at < 0 {
		return nil
	}
	edit := m.Hooks[at]
	m.Hooks = slices.Delete(m.Hooks, at, at+1)
	return state.Write(sharedEditPath(hook), edit)
}

// removeHooks takes back the edits of hooks that no other clone relies on, last first.
func (p *Plan) removeHooks(done manifest) error {
	var hooks []string
	for _, u := range done.Uses {
		hooks = append(hooks, u.Hook)
	}
	for _, edit := range done.Hooks {
		hooks = append(hooks, edit.Path)
	}
	for i, hook := range slices.Backward(hooks) {
		if slices.Index(hooks, hook) == i {
			if err := p.leaveHook(hook, done); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Plan) leaveHook(hook string, done manifest) error {
	uses, err := readUses(hook)
	if err != nil {
		return err
	}
	// A clone that has moved is listed where it was; a copy of a clone is not that clone.
	others := slices.DeleteFunc(slices.Clone(uses), func(u use) bool {
		return u.Clone == p.repo.CommonDir || slices.Contains(done.Uses, u) && !disk.Exists(u.Clone)
	})
	own := slices.IndexFunc(done.Hooks, func(e hookEdit) bool { return e.Path == hook })
	if len(others) > 0 {
		p.keepHook(hook, others)
		if len(others) < len(uses) || own >= 0 {
			p.add(func(_ context.Context, m *manifest) error {
				err := m.handOver(hook)
				for _, u := range uses {
					if !slices.Contains(others, u) {
						err = errors.Join(err, os.Remove(u.path()))
					}
				}
				return err
			}, "leave the hook %s to the other clones", shown(p.repo, hook))
		}
		return nil
	}
	edit, err := state.Read[hookEdit](sharedEditPath(hook))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if own >= 0 {
		edit = done.Hooks[own]
	}
	if edit.Path != "" {
		if err := p.removeHook(edit); err != nil {
			return err
		}
	}
	if disk.Exists(usesDir(hook)) {
		p.add(func(context.Context, *manifest) error {
			err := os.RemoveAll(usesDir(hook))
			if edit.NewDir {
				_ = os.Remove(filepath.Dir(hook)) // only if it is empty
			}
			return err
		}, "remove %s", shown(p.repo, usesDir(hook)))
	}
	return nil
}

func (p *Plan) keepHook(hook string, others []use) {
	at := slices.IndexFunc(others, func(u use) bool { return disk.Exists(u.Clone) })
	if at >= 0 {
		p.notef("Kept the hook %s, which %s still uses.", shown(p.repo, hook), others[at].Clone)
		return
	}
	for _, u := range others {
		p.notef("Kept the hook %s for %s, which may have moved. If it was deleted, run uninit again after: rm %s",
			shown(p.repo, hook), u.Clone, display.ShellWord(u.path()))
	}
}

func readUses(hook string) ([]use, error) {
	entries, err := os.ReadDir(usesDir(hook))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var uses []use
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), usePrefix) {
			clone, readErr := os.ReadFile(filepath.Join(usesDir(hook), entry.Name()))
			uses = append(uses, use{Hook: hook, Clone: string(clone)})
			err = errors.Join(err, readErr)
		}
	}
	return uses, err
}
