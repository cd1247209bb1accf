package ignored

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/git-twoengines/runner/disk"
)

// Lend links the ignored entries of the work tree from into the checkout to, all but the files in without.
func Lend(from, to string, entries, without []string) error {
	for _, entry := range entries {
		if err := lend(from, to, entry, without); err != nil {
			return err
		}
	}
	return nil
}

func lend(from, to, entry string, without []string) error {
	source, target := filepath.Join(from, entry), filepath.Join(to, entry)
	if slices.Contains(without, entry) || disk.Exists(target) || isCache(source) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	if path.Base(entry) == ".gitignore" { // git does not read one through a link
		text, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		return os.WriteFile(target, text, 0o600)
	}
	if !strings.HasSuffix(entry, "/") {
		return os.Symlink(source, target)
	}
	// A pattern for a folder does not match a link, so the folder is real and its contents are links.
	children, _ := os.ReadDir(source) // the tests cannot read it either
	for _, child := range children {
		name := entry + child.Name()
		if slices.ContainsFunc(without, func(file string) bool { return strings.HasPrefix(file, name+"/") }) {
			name += "/"
		}
		if err := lend(from, to, name, without); err != nil {
			return err
		}
	}
	return os.MkdirAll(target, 0o700)
}

// isCache spots a folder, such as cargo's target, that would keep the checkout's path in what it stores.
func isCache(dir string) bool {
	return disk.Exists(filepath.Join(dir, "CACHEDIR.TAG")) && !disk.Exists(filepath.Join(dir, "pyvenv.cfg"))
}
