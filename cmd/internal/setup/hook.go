package setup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/notes/git"
)

// hookFile is what lies where git looks for a hook.
type hookFile struct {
	path string
	info fs.FileInfo // nil if there is nothing
	text string
}

func readHook(path string) (hookFile, error) {
	file := hookFile{path: path}
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	} else if err != nil {
		return file, err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil // a link that leads nowhere
	}
	file.info, file.text = info, string(data)
	return file, err
}

func (f hookFile) runs() bool {
	info, err := os.Stat(f.path)
	return err == nil && (info.Mode()&0o100 != 0 || filepath.Separator == '\\') // Windows has no such bit
}

// isShellScript reports whether our lines can go into the file itself, where
// it keeps the name and folder by which hook managers tell what to do.
func (f hookFile) isShellScript() bool {
	first, _, complete := strings.Cut(f.text, "\n")
	if !complete || !strings.HasPrefix(first, "#!") || strings.Contains(first, "\r") || !f.info.Mode().IsRegular() || !f.runs() {
		return false
	}
	return slices.ContainsFunc(strings.Fields(first[2:]), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh"}, path.Base(word))
	})
}

// hooksDir returns the real folder, or "" if core.hooksPath switches hooks off.
func hooksDir(ctx context.Context, repo *git.Repo) (string, error) {
	dir := filepath.Join(repo.CommonDir, "hooks")
	var err error
	if len(repo.Config.All("core.hookspath")) > 0 {
		dir, err = repo.HooksDir(ctx)
	}
	if info, statErr := os.Stat(dir); statErr == nil && !info.IsDir() {
		return "", err
	}
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		dir = real
	}
	return dir, err
}

// Installed reports whether git runs a hook that calls us.
func (h Hook) Installed(ctx context.Context, repo *git.Repo) (bool, error) {
	dir, err := hooksDir(ctx, repo)
	if dir == "" || err != nil {
		return false, err
	}
	file, err := readHook(filepath.Join(dir, h.Name))
	return file.runs() && strings.Contains(file.text, h.call()), err
}

// HooksMissing reports whether sharing is on, and git lacks a hook for it in this work tree.
func HooksMissing(ctx context.Context, repo *git.Repo) (bool, error) {
	if on, _ := repo.Config.Bool(ShareKey, false); !on { // the hooks and doctor report a bad value
		return false, nil
	}
	for _, hook := range SharingHooks() {
		if installed, err := hook.Installed(ctx, repo); !installed {
			return true, err
		}
	}
	return false, nil
}

// hookEdit is how our block came into a hook.
type hookEdit struct {
	Path    string
	Block   string
	Created string // the whole text, if we wrote the file
	Before  string // the whole text that the block went into, if we did not
	Aside   bool   // another program was there, and is now in asideDir
	NewDir  bool
}

func (p *Plan) addHook(ctx context.Context, hook Hook, editTracked bool) error {
	dir, err := hooksDir(ctx, p.repo)
	if err != nil {
		return err
	}
	if dir == "" {
		p.notef("No %s hook: core.hooksPath switches hooks off. Unset it and run init again, or use git twoengines sync.", hook.Name)
		return nil
	}
	file, err := readHook(filepath.Join(dir, hook.Name))
	if err != nil {
		return err
	}
	name := shown(p.repo, file.path)
	inGitDir := strings.HasPrefix(dir, p.repo.CommonDir+string(filepath.Separator))
	inWorkTree := !inGitDir && !filepath.IsAbs(name)
	shared := !inGitDir && !inWorkTree || exists(usesDir(file.path))
	if strings.Contains(file.text, hook.call()) {
		if !file.runs() {
			p.add(func(context.Context, *manifest) error { return os.Chmod(file.path, 0o755) }, "make %s executable again", name)
		}
		if shared && strings.Contains(file.text, blockStart) {
			p.addUse(file.path, false)
		}
		return nil
	}
	tracked := false
	if inWorkTree {
		if tracked, err = p.repo.IsTracked(ctx, name); err != nil {
			return err
		}
	}
	edit := hookEdit{Path: file.path, Block: hook.block(), Created: shebang + hook.block()}
	what := "write the hook " + name
	switch inPlace := file.info != nil && file.isShellScript(); {
	case tracked && inPlace && !editTracked:
		p.notef("%s is tracked, so it is left alone and does not call git twoengines. To change that: git twoengines init --edit-tracked", name)
		return nil
	case tracked && !inPlace:
		p.notef("%s is tracked, so it is left alone. Have it run this, with its own stdin: %s", name, hook.Line())
		return nil
	case inPlace:
		edit.Created, edit.Before = "", file.text
		what = "add a block to the hook " + name + ", which goes on working"
	case file.info != nil:
		edit.Created, edit.Aside = edit.Created+callAside(file.path), true
		what = "move the hook " + name + " to " + shown(p.repo, asideDir(file.path)) + " and write one that also runs it"
	}
	if shared {
		what += " (other repositories may use that folder; it does nothing in them)"
	}
	p.add(func(_ context.Context, m *manifest) error {
		m.Hooks = slices.DeleteFunc(m.Hooks, func(e hookEdit) bool { return e.Path == edit.Path })
		err := edit.apply()
		m.Hooks = append(m.Hooks, edit)
		return err
	}, "%s", what)
	if shared {
		p.addUse(file.path, true)
	}
	if inWorkTree && edit.Aside {
		return p.addExclude(ctx, asideDir(file.path))
	}
	if inWorkTree && file.info == nil {
		return p.addExclude(ctx, file.path)
	}
	return nil
}

func (e *hookEdit) apply() error {
	if e.Created == "" {
		first, rest, _ := strings.Cut(e.Before, "\n")
		return replaceFile(e.Path, first+"\n"+e.Block+rest)
	}
	_, err := os.Stat(filepath.Dir(e.Path))
	e.NewDir = err != nil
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

func (p *Plan) removeHook(edit hookEdit) error {
	file, err := readHook(edit.Path)
	if err != nil {
		return err
	}
	name := shown(p.repo, edit.Path)
	change := func(apply func() error, what string) {
		p.add(func(_ context.Context, m *manifest) error {
			m.Hooks = slices.DeleteFunc(m.Hooks, func(e hookEdit) bool { return e.Path == edit.Path })
			return apply()
		}, "%s", what)
	}
	without := strings.Replace(file.text, edit.Block, "", 1)
	switch untouched := edit.Created != "" && file.text == edit.Created; {
	case edit.Aside && (untouched || file.info == nil):
		change(func() error { return moveBack(edit.Path) }, "put the earlier hook "+name+" back")
	case file.info == nil:
	case untouched:
		change(func() error {
			err := os.Remove(edit.Path)
			if edit.NewDir {
				_ = os.Remove(filepath.Dir(edit.Path)) // only if it is empty
			}
			return err
		}, "remove the hook "+name)
	case without != file.text:
		change(func() error { return replaceFile(edit.Path, without) }, "remove our block from the hook "+name)
		if without != edit.Before {
			p.notef("Kept the rest of %s, which was edited since init.", name)
		}
	default:
		p.notef("Kept %s as it is: it was edited or replaced since init.", name)
	}
	return nil
}

// replaceFile swaps a file's content in one step and keeps its mode.
func replaceFile(path, text string) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	next := path + ".twoengines-new"
	defer os.Remove(next)
	if err := errors.Join(os.WriteFile(next, []byte(text), 0o600), os.Chmod(next, info.Mode())); err != nil {
		return err
	}
	return os.Rename(next, path)
}
