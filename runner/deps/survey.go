package deps

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/git-twoengines/runner/proc"
)

// survey is what a checkout holds for some installers.
type survey struct {
	// key changes with anything that decides what they install.
	key string
	// folders lists those that an installer has filled.
	folders []string
}

func look(checkout string, installers []installer) (survey, error) {
	var s survey
	key := sha256.New()
	fmt.Fprintln(key, os.Getenv("NODE_ENV"))
	for _, i := range installers {
		program := proc.Path(i.program)
		if info, err := os.Stat(program); err == nil {
			fmt.Fprintln(key, program, info.ModTime().UnixNano())
		}
	}
	root := os.DirFS(checkout)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(checkout, name)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (isNodeModules(full) || isVirtualEnv(full)):
			if slices.ContainsFunc(installers, func(i installer) bool { return i.fills(full) }) {
				s.folders = append(s.folders, name)
			}
			return fs.SkipDir
		case !entry.IsDir() && slices.ContainsFunc(installers, func(i installer) bool { return i.reads(name) }):
			data, _ := fs.ReadFile(root, name) // a link may lead nowhere
			fmt.Fprintf(key, "%q %x\n", name, sha256.Sum256(data))
		}
		return nil
	})
	s.key = fmt.Sprintf("%x", key.Sum(nil))
	return s, err
}

func (i installer) reads(file string) bool {
	return slices.ContainsFunc(i.inputs, func(pattern string) bool { return endsWith(file, pattern) })
}

// fingerprint changes if a file in the folders does, caches aside.
func fingerprint(root string, folders []string) (string, error) {
	sum := sha256.New()
	for _, folder := range folders {
		err := fs.WalkDir(os.DirFS(root), folder, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			if entry.IsDir() {
				if slices.Contains([]string{"__pycache__", ".cache", ".vite", ".vite-temp", ".tmp"}, entry.Name()) {
					return fs.SkipDir
				}
				return nil
			}
			info, err := entry.Info()
			if err == nil {
				fmt.Fprintln(sum, name, info.Size(), info.Mode(), info.ModTime().UnixNano())
			}
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}
