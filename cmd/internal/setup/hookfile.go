package setup

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// runner says how a hook file is run.
type runner int

const (
	asProgram runner = iota
	byHusky          // as sh -e <file>
	sourced
)

// hookFile is what lies where git or a hook manager looks for a hook.
type hookFile struct {
	path   string
	runner runner
	info   fs.FileInfo // nil if there is nothing
	text   string
}

func readHook(path string, runner runner) (hookFile, error) {
	file := hookFile{path: path, runner: runner}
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
	if err != nil {
		return false
	}
	return f.runner != asProgram || info.Mode()&0o100 != 0 || filepath.Separator == '\\' // Windows has no such bit
}

// mentions reports whether a line that is no comment holds words.
func (f hookFile) mentions(words string) bool {
	for line := range strings.Lines(f.text) {
		if strings.Contains(line, words) && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			return true
		}
	}
	return false
}

func (f hookFile) calls(hook Hook) bool { return f.mentions(hook.call()) && f.runs() }

// isShellScript reports whether our lines can go into the file itself, where
// it keeps the name and folder by which hook managers tell what to do.
func (f hookFile) isShellScript() bool {
	first, _, complete := strings.Cut(f.text, "\n")
	if f.info == nil || !f.info.Mode().IsRegular() || !f.runs() || strings.Contains(first, "\r") {
		return false
	}
	program, hasShebang := strings.CutPrefix(first, "#!")
	if !hasShebang {
		return f.runner != asProgram
	}
	return complete && slices.ContainsFunc(strings.Fields(program), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh"}, path.Base(word))
	})
}

// withBlock puts a block at the start of a script, after any line that names its shell.
func withBlock(script, block string) string {
	if !strings.HasPrefix(script, "#!") {
		return block + script
	}
	first, rest, _ := strings.Cut(script, "\n")
	return first + "\n" + block + rest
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
