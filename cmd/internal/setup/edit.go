package setup

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/disk"
)

// hookEdit is how our block came into a hook.
type hookEdit struct {
	Path    string
	Block   string
	Created string // the whole text, if we wrote the file
	Before  string // the whole text that the block went into, if we did not
	Aside   bool   // another program was there, and is now in asideDir
	NewDir  bool
}

func (e *hookEdit) apply() error {
	if e.Created == "" {
		return replaceFile(e.Path, withBlock(e.Before, e.Block))
	}
	e.NewDir = !disk.Exists(filepath.Dir(e.Path))
	if err := os.MkdirAll(filepath.Dir(e.Path), 0o777); err != nil { // the umask decides
		return err
	}
	if e.Aside {
		if err := moveAside(e.Path); err != nil {
			return err
		}
	}
	return os.WriteFile(e.Path, []byte(e.Created), 0o777)
}

// unmoved is a hook's path before a hook manager renamed it.
func unmoved(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path, preCommitSuffix), lefthookSuffix)
}

// followMoves corrects the edits of hooks that a hook manager has renamed since.
func (m *manifest) followMoves() {
	for i, edit := range m.Hooks {
		original := unmoved(edit.Path)
		for _, path := range []string{edit.Path, original, original + preCommitSuffix, original + lefthookSuffix} {
			data, _ := os.ReadFile(path)
			taken := path != edit.Path && slices.ContainsFunc(m.Hooks, func(e hookEdit) bool { return e.Path == path })
			if strings.Contains(string(data), edit.Block) && !taken {
				m.Hooks[i].Path = path
				break
			}
		}
	}
}

func (m *manifest) forget(hook string) {
	m.Hooks = slices.DeleteFunc(m.Hooks, func(e hookEdit) bool { return e.Path == hook })
}

// editOf finds the edit whose block the file still holds, unchanged.
func (p *Plan) editOf(file hookFile) (hookEdit, bool) {
	shared, _ := state.Read[hookEdit](sharedEditPath(file.path)) // most hooks have none
	for _, edit := range append(slices.Clip(p.done.Hooks), shared) {
		if edit.Path == file.path && strings.Contains(file.text, edit.Block) {
			return edit, true
		}
	}
	return hookEdit{}, false
}

func (p *Plan) removeHook(edit hookEdit) error {
	file, err := readHook(edit.Path, asProgram)
	if err != nil {
		return err
	}
	name := shown(p.repo, edit.Path)
	change := func(apply func() error, what string) {
		p.add(func(_ context.Context, m *manifest) error {
			m.forget(edit.Path)
			return apply()
		}, "%s", what)
	}
	without := strings.Replace(file.text, edit.Block, "", 1)
	untouched := edit.Created != "" && file.text == edit.Created
	switch {
	case edit.Aside && (untouched || file.info == nil):
		change(func() error { return moveBack(edit.Path) }, "put the earlier hook "+name+" back")
	case untouched:
		change(func() error {
			err := os.Remove(edit.Path)
			if edit.NewDir {
				_ = os.Remove(filepath.Dir(edit.Path)) // only if it is empty
			}
			return err
		}, "remove the hook "+name)
		p.handBackToLFS(edit.Path)
	case without != file.text:
		change(func() error { return replaceFile(edit.Path, without) }, "remove our block from the hook "+name)
		if without != edit.Before {
			p.notef("Kept the rest of %s, which was edited since init.", name)
		}
	case edit.Aside || strings.Contains(file.text, blockStart):
		p.notef("Kept %s as it is: it was edited or replaced since init.", name)
	}
	return nil
}
