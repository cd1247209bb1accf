// Package deps carries installed dependencies from one use of a private checkout
// to the next, while the files that name them are unchanged. Between runs they
// lie outside the checkout, so it always starts as exactly its commit.
package deps

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// unusedFor is how long a shelf outlasts the setup command that filled it.
const unusedFor = 30 * 24 * time.Hour

// Store serves one use of a checkout. Its methods are not safe to call at once.
type Store struct {
	checkout, dir string
	installed     map[shelf]label
	// cargoKey is set once Restore has found a Rust project.
	cargoKey string
}

// NewStore returns the store that keeps a checkout's dependencies in dir, on the same file system.
func NewStore(checkout, dir string) *Store {
	return &Store{checkout: checkout, dir: dir, installed: map[shelf]label{}}
}

func (s *Store) shelf(name string) shelf {
	sum := sha256.Sum256([]byte(name))
	return shelf(filepath.Join(s.dir, fmt.Sprintf("%x", sum[:8])))
}

// Install has run carry out a setup command, on top of what the same command installed before.
func (s *Store) Install(setup string, run func(command string) error) error {
	installers := installersIn(setup)
	if len(installers) == 0 {
		return run(setup)
	}
	before, err := look(s.checkout, installers)
	if err != nil {
		return run(setup)
	}
	command := setup
	if len(s.shelf(setup).take(s.checkout, before.key)) > 0 {
		command = again(setup)
	}
	if err := run(command); err != nil {
		return err
	}
	after, lookErr := look(s.checkout, installers)
	made := slices.DeleteFunc(after.folders, func(folder string) bool { return slices.Contains(before.folders, folder) })
	if files, err := fingerprint(s.checkout, made); err == nil && lookErr == nil {
		s.installed[s.shelf(setup)] = label{Key: before.key, Fingerprint: files, Paths: made}
	}
	return nil
}

// Restore brings back what needs no setup command: the crates that cargo compiled.
func (s *Store) Restore() {
	if s.cargoKey != "" || len(s.glob("{,*/}Cargo.toml")) == 0 {
		return
	}
	key := sha256.New()
	for _, lock := range s.glob("{,*/}Cargo.lock") {
		data, _ := os.ReadFile(filepath.Join(s.checkout, lock)) // cargo reports one that cannot be read
		key.Write(data)
	}
	s.cargoKey = fmt.Sprintf("%x", key.Sum(nil))
	s.shelf("cargo").take(s.checkout, s.cargoKey)
}

// Save moves the dependencies out of the checkout. Call it when nothing runs there any more.
func (s *Store) Save() {
	if s.cargoKey != "" {
		s.installed[s.shelf("cargo")] = label{Key: s.cargoKey, Paths: s.compiledCrates()}
	}
	for shelf, label := range s.installed {
		shelf.put(s.checkout, label)
	}
	s.cargoKey = ""
	clear(s.installed)
	shelves, _ := os.ReadDir(s.dir)
	for _, entry := range shelves {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > unusedFor {
			_ = os.RemoveAll(filepath.Join(s.dir, entry.Name()))
		}
	}
}

// compiledCrates lists the parts of a target folder that cargo checks before it
// uses them. A finished program is not among them: a test could start a stale one.
func (s *Store) compiledCrates() (paths []string) {
	for _, tag := range s.glob("{,*/}target/CACHEDIR.TAG") {
		parts, _ := doublestar.Glob(s.within(path.Dir(tag)), "{CACHEDIR.TAG,*/{deps,build,incremental,.fingerprint}}")
		for _, part := range parts {
			paths = append(paths, path.Join(path.Dir(tag), part))
		}
	}
	return paths
}

func (s *Store) within(folder string) fs.FS { return os.DirFS(filepath.Join(s.checkout, folder)) }

func (s *Store) glob(pattern string) []string {
	names, _ := doublestar.Glob(s.within("."), pattern, doublestar.WithNoFollow())
	return names
}
